// Uploads the words of a .unit16 file as they are, unpacks them in a CUDA kernel,
// and prints the mean of all samples.
//
//   nvcc -arch=native read_unit16.cu -o read_unit16 && ./read_unit16 FILE
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

// A word holds two codes, the first in its low half. In OpenCL this is
// convert_float2(as_ushort2(word)) / 32768.
__device__ float2 unpack(uint32_t word) {
  return make_float2((word & 0xffff) / 32768.0f, (word >> 16) / 32768.0f);
}

__global__ void add_up(const uint32_t* words, size_t count, double* total) {
  double sum = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    float2 pair = unpack(words[i]);
    sum += pair.x + pair.y;  // the code that pads an odd count is 0
  }
  atomicAdd(total, sum);
}

struct Preamble {
  char magic[8];
  uint32_t version, offset, width, height, channels;
};

static void require(bool ok, const char* otherwise) {
  if (ok) return;
  fprintf(stderr, "read_unit16: %s\n", otherwise);
  exit(1);
}

static void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

int main(int argc, char** argv) {
  require(argc == 2, "name a file");
  FILE* file = fopen(argv[1], "rb");
  Preamble p;
  require(file && fread(&p, sizeof p, 1, file) == 1, "cannot read the file");
  require(memcmp(p.magic, "\x89U16\r\n\x1a\n", 8) == 0 && p.version == 1, "not a version 1 .unit16 file");
  const size_t samples = size_t(p.width) * p.height * p.channels;
  std::vector<uint32_t> words((samples + 1) / 2);
  require(fseek(file, p.offset, SEEK_SET) == 0 && fread(words.data(), 4, words.size(), file) == words.size(), "the file is cut short");

  uint32_t* uploaded;
  double *total, sum;
  check(cudaMalloc(&uploaded, 4 * words.size()));
  check(cudaMalloc(&total, sizeof sum));
  check(cudaMemset(total, 0, sizeof sum));
  check(cudaMemcpy(uploaded, words.data(), 4 * words.size(), cudaMemcpyHostToDevice));
  add_up<<<256, 256>>>(uploaded, words.size(), total);
  check(cudaGetLastError());
  check(cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost));
  printf("%.6f\n", sum / samples);
}
