// This prelude defines, for OpenCL C, the names that the shared kernels use. The host
// defines NVIDIA for that vendor's devices, and FLOAT64 for those with doubles.

#pragma OPENCL FP_CONTRACT OFF

typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef long i64;

#define ENTRY __kernel void
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define GROUP ((u32)get_group_id(1))
#define THREAD (GROUP * (u32)get_local_size(0) + (u32)get_local_id(0))

// The threads of a work-group cooperate through memory that is declared SHARED and
// pointed to as LOCAL. group_barrier orders both that and global memory.
#define MEMBER ((u32)get_local_id(0))
#define SHARED __local
#define LOCAL __local
#define CONSTANT __constant
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define make_uint4(x, y, z, w) ((uint4)(x, y, z, w))
#define leading_zeros(x) ((u32)clz(x))
#define float_bits as_uint
#define bits_float as_float

#ifdef FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define double_bits as_ulong
#define bits_double as_double
#endif
