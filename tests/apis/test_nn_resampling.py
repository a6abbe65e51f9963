from support.cases import case, table
from support.layer_cases import function, layer, program, signal, variant

MODES = {1: ["linear"], 2: ["bilinear", "bicubic"], 3: ["trilinear"]}
TARGETS = [
    {"size": 1},
    {"size": 9},
    {"scale_factor": 2},
    {"scale_factor": 0.7},
    {"scale_factor": 1.7, "recompute_scale_factor": True},
]
GRID = "floats(2, 3, 4, 2, low=-1.5, high=1.5)"

test_layers = table(
    layer(
        "Upsample",
        "None, 2, 'bilinear', True",
        signal(2),
        "size scale_factor mode align_corners",
        skip_forms=["defaults omitted"],
    ),
    layer("UpsamplingNearest2d", "(3, 9)", signal(2), "size mode", skip_forms=["defaults omitted"]),
    layer("UpsamplingBilinear2d", "scale_factor=(2, 1.5)", signal(2), "scale_factor", skip_forms=["defaults omitted"]),
)

test_interpolation = table(
    function("interpolate", f"{signal(2)}, None, 2, 'bilinear', False"),
    function("interpolate", f"{signal(2)}, (1, 1), mode='bilinear'", plain="paddle.nn.functional.interpolate"),
    *(
        program(
            "torch.nn.functional.interpolate",
            f"[F.interpolate({signal(rank, 1)}, mode=mode, **target) "
            f"for mode in ('nearest', 'nearest-exact', 'area') for target in {TARGETS}]",
        )
        for rank in MODES
    ),
    *(
        program(
            "torch.nn.functional.interpolate",
            f"[F.interpolate({signal(rank, 1)}, mode={mode!r}, align_corners=corners, **target) "
            f"for corners in (False, True) for target in {TARGETS}]",
        )
        for rank, modes in MODES.items()
        for mode in modes
    ),
    *(variant("interpolate", f"{signal(2)}, (3, 8), mode={mode!r}, antialias=True") for mode in MODES[2]),
    variant("interpolate", f"{signal(1)}, scale_factor=2"),
    variant("interpolate", f"{signal(1)}, 4"),
    variant("interpolate", f"{signal(2)}, size=9"),
    variant("interpolate", f"{signal(2)}, (array(3), np.int64(4))"),
    variant("interpolate", f"{signal(2)}, floats(3, 4).shape, mode='bilinear', align_corners=True"),
    variant("interpolate", "ints(1, 1, 3, 3, dtype='uint8'), scale_factor=2"),
    variant("interpolate", f"{signal(2)}, 3, mode='nearest', align_corners=True", expect_error=True),
    variant("interpolate", f"{signal(1)}, 3, mode='bilinear'", expect_error=True),
    function("upsample", f"{signal(2)}, scale_factor=2, mode='bilinear'"),
    function("upsample_nearest", f"{signal(2)}, 5"),
    function("upsample_bilinear", f"{signal(2)}, scale_factor=2"),
)

test_grids = table(
    function("grid_sample", f"{signal(2)}, {GRID}", plain="paddle.nn.functional.grid_sample"),
    *(
        program(
            "torch.nn.functional.grid_sample",
            f"[F.grid_sample({signal(rank)}.double(), {grid}.double(), {mode!r}, padding, corners) "
            "for padding in ('zeros', 'border', 'reflection') for corners in (False, True)]",
        )
        for rank, grid, modes in [
            (2, GRID, ("bilinear", "nearest", "bicubic")),
            (3, "floats(2, 2, 3, 2, 3)", ("bilinear", "nearest")),
        ]
        for mode in modes
    ),
    variant("grid_sample", f"floats(2, 1, 4, 4, grad=False), {GRID}"),
    variant("grid_sample", "floats(1, 1, 2, 2), array([[[[0.0, 0.0]]]]), 'nearest'"),
    case("torch.grid_sampler", f"torch.grid_sampler({signal(2)}, {GRID}, 2, 1, True)"),
    case("torch.grid_sampler_3d", f"torch.grid_sampler_3d({signal(3)}, floats(2, 2, 3, 2, 3), 0, 1, True)"),
    function("affine_grid", "floats(2, 2, 3), (2, 1, 3, 4)", plain="paddle.nn.functional.affine_grid"),
    variant("affine_grid", "floats(2, 3, 4), (2, 1, 1, 3, 2), True"),
    case("torch.affine_grid_generator", "torch.affine_grid_generator(floats(2, 2, 3), (2, 1, 3, 4), True)"),
)
