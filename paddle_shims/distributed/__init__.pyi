# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import launch as launch
from . import nn as nn
from . import run as run
from ._channel import ReduceOp as ReduceOp
from ._collectives import all_gather as all_gather
from ._collectives import all_gather_into_tensor as all_gather_into_tensor
from ._collectives import all_reduce as all_reduce
from ._collectives import all_reduce_coalesced as all_reduce_coalesced
from ._collectives import all_to_all as all_to_all
from ._collectives import all_to_all_single as all_to_all_single
from ._collectives import barrier as barrier
from ._collectives import broadcast as broadcast
from ._collectives import gather as gather
from ._collectives import monitored_barrier as monitored_barrier
from ._collectives import reduce as reduce
from ._collectives import reduce_scatter as reduce_scatter
from ._collectives import reduce_scatter_tensor as reduce_scatter_tensor
from ._collectives import scatter as scatter
from ._groups import Backend as Backend
from ._groups import GroupMember as GroupMember
from ._groups import ProcessGroup as ProcessGroup
from ._groups import _get_default_group as _get_default_group
from ._groups import destroy_process_group as destroy_process_group
from ._groups import get_backend as get_backend
from ._groups import get_default_backend_for_device as get_default_backend_for_device
from ._groups import get_global_rank as get_global_rank
from ._groups import get_group_rank as get_group_rank
from ._groups import get_node_local_rank as get_node_local_rank
from ._groups import get_process_group_ranks as get_process_group_ranks
from ._groups import get_rank as get_rank
from ._groups import get_world_size as get_world_size
from ._groups import group as group
from ._groups import init_process_group as init_process_group
from ._groups import is_available as is_available
from ._groups import is_backend_available as is_backend_available
from ._groups import is_gloo_available as is_gloo_available
from ._groups import is_initialized as is_initialized
from ._groups import is_mpi_available as is_mpi_available
from ._groups import is_nccl_available as is_nccl_available
from ._groups import is_torchelastic_launched as is_torchelastic_launched
from ._groups import new_group as new_group
from ._groups import new_subgroups as new_subgroups
from ._groups import new_subgroups_by_enumeration as new_subgroups_by_enumeration
from ._groups import record as record
from ._messages import P2POp as P2POp
from ._messages import batch_isend_irecv as batch_isend_irecv
from ._messages import irecv as irecv
from ._messages import isend as isend
from ._messages import recv as recv
from ._messages import recv_object_list as recv_object_list
from ._messages import send as send
from ._messages import send_object_list as send_object_list
from ._objects import all_gather_object as all_gather_object
from ._objects import broadcast_object_list as broadcast_object_list
from ._objects import gather_object as gather_object
from ._objects import scatter_object_list as scatter_object_list
from ._placements import Partial as Partial
from ._placements import Placement as Placement
from ._placements import Replicate as Replicate
from ._placements import Shard as Shard
from ._rendezvous import DistBackendError as DistBackendError
from ._rendezvous import DistError as DistError
from ._rendezvous import DistNetworkError as DistNetworkError
from ._rendezvous import DistStoreError as DistStoreError
from ._rendezvous import default_pg_timeout as default_pg_timeout
from ._work import Work as Work

_all_gather_base: _Any
_reduce_scatter_base: _Any
all_gather_single: _Any
optim: _Any
reduce_op: _Any
reduce_scatter_single: _Any
tensor: _Any
