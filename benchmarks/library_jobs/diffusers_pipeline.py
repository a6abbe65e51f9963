"""A small Stable Diffusion: saving, loading, sampling with several schedulers, and a training step."""

import diffusers
import torch

torch.manual_seed(0)
unet = diffusers.UNet2DConditionModel(
    sample_size=8,
    block_out_channels=(16, 32),
    layers_per_block=1,
    down_block_types=("DownBlock2D", "CrossAttnDownBlock2D"),
    up_block_types=("CrossAttnUpBlock2D", "UpBlock2D"),
    cross_attention_dim=16,
    norm_num_groups=4,
)
vae = diffusers.AutoencoderKL(
    block_out_channels=(8, 16),
    down_block_types=("DownEncoderBlock2D",) * 2,
    up_block_types=("UpDecoderBlock2D",) * 2,
    norm_num_groups=4,
)
scheduler = diffusers.DDIMScheduler(beta_schedule="scaled_linear", beta_end=0.012, clip_sample=False, steps_offset=1)
absent = dict.fromkeys(("text_encoder", "tokenizer", "safety_checker", "feature_extractor"))
parts = {"unet": unet, "vae": vae, "scheduler": scheduler, "requires_safety_checker": False, **absent}
diffusers.StableDiffusionPipeline(**parts).save_pretrained("saved")
pipeline = diffusers.StableDiffusionPipeline.from_pretrained("saved", **absent)
pipeline.set_progress_bar_config(disable=True)
prompt, negative = torch.randn(2, 1, 5, 16)

result = {}
for name in "DDIM DDPM PNDM EulerDiscrete EulerAncestralDiscrete DPMSolverMultistep UniPCMultistep LCM".split():  # noqa: SIM905
    pipeline.scheduler = getattr(diffusers, f"{name}Scheduler").from_config(scheduler.config)
    result[name] = pipeline(
        prompt_embeds=prompt,
        negative_prompt_embeds=negative,
        num_inference_steps=4,
        guidance_scale=2.0,
        generator=torch.Generator().manual_seed(1),
        output_type="np",
    ).images

latents = vae.encode(torch.randn(2, 3, 16, 16)).latent_dist.sample().detach()
# `randn_like` would fill in the order of memory, which in torch is channels-last here.
noise, steps = torch.randn(latents.shape), torch.randint(0, 1000, (2,))
unet.enable_gradient_checkpointing()
guess = unet(scheduler.add_noise(latents, noise, steps), steps, prompt.expand(2, -1, -1)).sample
result["loss"] = torch.nn.functional.mse_loss(guess, noise)
result["loss"].backward()
result["gradient"] = unet.conv_in.weight.grad
