"""Fixes to OpenMMLab's last releases. Each acts only where its fault is present.

They apply on import, because spawned loader workers never run a `main()`.
"""

from mmselfdoc.upstream import (
    compiled_ops,
    cpu_distributed,
    find_loader,
    hue_shift,
    mmcv_gate,
    multimodal,
    package_paths,
    packaged_configs,
    safe_loading,
)

find_loader.apply()
compiled_ops.apply()
mmcv_gate.apply()
multimodal.apply()
package_paths.apply()
packaged_configs.apply()
safe_loading.apply()
hue_shift.apply()
cpu_distributed.apply()
