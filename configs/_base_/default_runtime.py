custom_imports = dict(imports=["mmselfdoc.models"])
default_scope = "mmdet"
randomness = dict(seed=0)
env_cfg = dict(
    cudnn_benchmark=False,
    mp_cfg=dict(mp_start_method="fork", opencv_num_threads=0),
    dist_cfg=dict(backend="nccl"),
)

vis_backends = [dict(type="LocalVisBackend")]
visualizer = dict(type="Visualizer", vis_backends=vis_backends)
log_processor = dict(by_epoch=False, window_size=50, mean_pattern=r".*(loss|time|spread).*")

# Not in custom_hooks: a child config that sets that list replaces it whole.
default_hooks = dict(
    logger=dict(type="LoggerHook", interval=50, log_metric_by_epoch=False),
    checkpoint=dict(type="RunCheckpointHook", minutes=10, max_keep_ckpts=3),
    resume=dict(type="ResumeHook"),
    cpu_speed=dict(type="CPUSpeedHook"),
    health=dict(type="TrainingHealthHook"),
)
