// This prelude defines, for CUDA C, the names that the shared kernels use.

#define NVIDIA
#define FLOAT64

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long i64;

#define ENTRY extern "C" __global__ void
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define GROUP blockIdx.x
#define THREAD (GROUP * blockDim.x + threadIdx.x)

#define MEMBER threadIdx.x
#define SHARED __shared__
#define LOCAL
#define CONSTANT __constant__ const
#define group_barrier() __syncthreads()

#define atomic_add atomicAdd
#define atomic_or atomicOr
#define leading_zeros(x) ((u32)__clzll(x))
#define float_bits __float_as_uint
#define bits_float __uint_as_float
#define double_bits(x) ((u64)__double_as_longlong(x))
#define bits_double(x) __longlong_as_double((i64)(x))
