"""`torchvision.utils`, and the names of the package itself."""

from support.cases import table
from support.vision_cases import once, refused, vision

GRID = "torchvision.utils.make_grid"

test_api = table(
    vision("utils.make_grid", f"{GRID}(floats(5, 3, 4, 6, grad=False), 3, 1, True, (-1, 1), True, 0.5)"),
    *(
        once("utils.make_grid", f"{GRID}({arguments})", grad=False)
        for arguments in (
            "floats(10, 1, 4, 6)",
            "floats(4, 6, grad=False)",
            "floats(1, 3, 4, 6), normalize=True",
            "[floats(3, 4, 6), floats(3, 4, 6) / 4], normalize=True, scale_each=True, padding=0",
            "floats(3, 4, 2, 2, dtype='float64'), nrow=2, normalize=True",
            "torch.ones(2, 3, 2, 2), normalize=True",
            "octets(3, 3, 4, 6), nrow=1, pad_value=255",
        )
    ),
    refused("utils.make_grid", f"{GRID}(pixels())"),
    vision(
        "utils.save_image",
        """
        import io
        from PIL import Image
        file = io.BytesIO()
        torchvision.utils.save_image(floats(5, 1, 4, 6), file, "png", nrow=2, pad_value=0.3)
        seen(Image.open(file))
        """,
    ),
    vision("__version__", "torchvision.__version__.partition('+')[0]"),
    vision("_is_tracing", "bool(torchvision._is_tracing())"),
    vision("get_image_backend", "torchvision.get_image_backend()"),
)
