// A collective library for the simulated accelerator, behind the interface that vendors fill in. Messages are files in
// the folder SIMULATED_COLLECTIVES, where each process also lists the calls that it gets. Each call ends before it
// returns, and a send does not wait for its receiver, so this shows no fault of streams and no deadlock of two sends.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "paddle/phi/backends/device_ext.h"
#include "paddle/phi/common/bfloat16.h"
#include "paddle/phi/common/float16.h"

struct C_CCLComm_st {
  std::string name;
  size_t rank, size;
  std::map<size_t, long> sent, received;  // how many messages, by peer
};

namespace collectives {

constexpr size_t kNameLength = 32;

inline std::string path(const std::string& name) { return getenv("SIMULATED_COLLECTIVES") + ("/" + name); }

inline void note(const char* call) { std::ofstream(path("calls-" + std::to_string(getpid())), std::ios::app) << call << "\n"; }

inline size_t bytes(size_t count, C_DataType type) {
  if (type == INT64 || type == FLOAT64) return 8 * count;
  if (type == INT32 || type == FLOAT32) return 4 * count;
  return type == FLOAT16 || type == BFLOAT16 ? 2 * count : count;
}

inline std::string file_of(C_CCLComm comm, size_t from, size_t to, long number) {
  return path(comm->name + "-" + std::to_string(from) + "-" + std::to_string(to) + "-" + std::to_string(number));
}

inline void put(C_CCLComm comm, size_t to, const void* data, size_t length) {
  auto file = file_of(comm, comm->rank, to, comm->sent[to]++);
  std::ofstream(file + "~", std::ios::binary).write((const char*)data, length);
  rename((file + "~").c_str(), file.c_str());
}

// A message of another length shows that the processes are out of step.
inline void take(C_CCLComm comm, size_t from, void* data, size_t length) {
  auto file = file_of(comm, from, comm->rank, comm->received[from]++);
  for (int waited = 0; access(file.c_str(), F_OK); usleep(500))
    if (++waited > 120000) abort();
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read((char*)data, length) || stream.peek() != EOF) abort();
  unlink(file.c_str());
}

template <typename T>
void combine(void* total, const void* more, size_t count, C_CCLReduceOp op) {
  for (size_t i = 0; i < count; i++) {
    T &a = ((T*)total)[i], b = ((const T*)more)[i];
    a = op == SUM ? T(a + b) : op == PRODUCT ? T(a * b) : op == MAX ? std::max(a, b) : std::min(a, b);
  }
}

inline void take_reduced(C_CCLComm comm, void* total, size_t count, C_DataType type, C_CCLReduceOp op) {
  const std::map<C_DataType, decltype(&combine<float>)> combiners = {
      {FLOAT32, combine<float>}, {FLOAT64, combine<double>}, {INT32, combine<int32_t>},
      {INT64, combine<int64_t>}, {INT8, combine<int8_t>},    {UINT8, combine<uint8_t>},
      {FLOAT16, combine<phi::dtype::float16>}, {BFLOAT16, combine<phi::dtype::bfloat16>}};
  std::vector<char> more(bytes(count, type));
  take(comm, 0, total, more.size());
  for (size_t from = 1; from < comm->size; from++) {
    take(comm, from, more.data(), more.size());
    combiners.at(type)(total, more.data(), count, op);
  }
}

inline void add_to(C_DeviceInterface* api) {
  if (!getenv("SIMULATED_COLLECTIVES")) return;
  api->xccl_get_unique_id_size = [](size_t* size) { return *size = kNameLength, C_SUCCESS; };
  api->xccl_get_unique_id = [](C_CCLRootId* id) {
    static int made;
    return snprintf((char*)id->data, kNameLength, "%d.%d", getpid(), made++), C_SUCCESS;
  };
  api->xccl_comm_init_rank = [](size_t size, C_CCLRootId* id, size_t rank, C_CCLComm* comm) {
    return *comm = new C_CCLComm_st{(const char*)id->data, rank, size}, C_SUCCESS;
  };
  api->xccl_destroy_comm = [](C_CCLComm) { return C_SUCCESS; };
  api->xccl_group_start = api->xccl_group_end = [] { return C_SUCCESS; };
  api->xccl_send = [](void* data, size_t n, C_DataType type, size_t to, C_CCLComm comm, C_Stream) {
    return note("send"), put(comm, to, data, bytes(n, type)), C_SUCCESS;
  };
  api->xccl_recv = [](void* data, size_t n, C_DataType type, size_t from, C_CCLComm comm, C_Stream) {
    return note("recv"), take(comm, from, data, bytes(n, type)), C_SUCCESS;
  };
  api->xccl_broadcast = [](void* data, size_t n, C_DataType type, size_t root, C_CCLComm comm, C_Stream) {
    for (size_t to = 0; comm->rank == root && to < comm->size; to++) put(comm, to, data, bytes(n, type));
    return note("broadcast"), take(comm, root, data, bytes(n, type)), C_SUCCESS;
  };
  api->xccl_all_gather = [](void* in, void* out, size_t n, C_DataType type, C_CCLComm comm, C_Stream) {
    for (size_t to = 0; to < comm->size; to++) put(comm, to, in, bytes(n, type));
    for (size_t from = 0; from < comm->size; from++) take(comm, from, (char*)out + from * bytes(n, type), bytes(n, type));
    return note("all_gather"), C_SUCCESS;
  };
  api->xccl_all_reduce = [](void* in, void* out, size_t n, C_DataType type, C_CCLReduceOp op, C_CCLComm comm, C_Stream) {
    for (size_t to = 0; to < comm->size; to++) put(comm, to, in, bytes(n, type));
    return note("all_reduce"), take_reduced(comm, out, n, type, op), C_SUCCESS;
  };
  api->xccl_reduce = [](void* in, void* out, size_t n, C_DataType type, C_CCLReduceOp op, size_t root, C_CCLComm comm,
                        C_Stream) {
    put(comm, root, in, bytes(n, type));
    if (comm->rank == root) take_reduced(comm, out, n, type, op);
    return note("reduce"), C_SUCCESS;
  };
  api->xccl_reduce_scatter = [](void* in, void* out, size_t n, C_DataType type, C_CCLReduceOp op, C_CCLComm comm,
                                C_Stream) {
    for (size_t to = 0; to < comm->size; to++) put(comm, to, (char*)in + to * bytes(n, type), bytes(n, type));
    return note("reduce_scatter"), take_reduced(comm, out, n, type, op), C_SUCCESS;
  };
  api->xccl_all_to_all = [](const void** in, const size_t* sent, const C_DataType* sent_types, void** out,
                            const size_t* coming, const C_DataType* coming_types, size_t, size_t size, C_CCLComm comm,
                            C_Stream) {
    for (size_t to = 0; to < size; to++) put(comm, to, in[to], bytes(sent[to], sent_types[to]));
    for (size_t from = 0; from < size; from++) take(comm, from, out[from], bytes(coming[from], coming_types[from]));
    return note("all_to_all"), C_SUCCESS;
  };
}

}  // namespace collectives
