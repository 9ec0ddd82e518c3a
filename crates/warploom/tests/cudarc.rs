//! The `cudarc` crate, which opens our driver and NVRTC at run time.

use std::env;
use std::process::Command;

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::{CompileOptions, compile_ptx, compile_ptx_with_opts};

const SOURCE: &str = r#"
extern "C" __global__ void sum(float *total, const float *values, size_t count, float scale) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) atomicAdd(total, scale * sqrtf(values[i]));
}"#;

/// Starts itself again under `warploom exec`.
#[test]
fn cudarc_compiles_and_launches() {
    if env::var_os("UNDER_EXEC").is_some() {
        return as_a_user();
    }
    let mut exec = Command::new(env!("CARGO_BIN_EXE_warploom"));
    exec.args(["exec", "--device", "cpu", "--"]).arg(env::current_exe().unwrap()).env("UNDER_EXEC", "1");
    let output =
        exec.env("WARPLOOM_CACHE_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache")).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(text.contains("1 passed"), "{text}");
}

fn as_a_user() {
    let context = CudaContext::new(0).unwrap();
    let options = CompileOptions { arch: Some("compute_80"), ftz: Some(true), ..Default::default() };
    let module = context.load_module(compile_ptx_with_opts(SOURCE, options).unwrap()).unwrap();
    let sum = module.load_function("sum").unwrap();

    // cudarc orders the two streams with events.
    let first = context.default_stream();
    let second = first.fork().unwrap();
    let squares: Vec<f32> = (0..2000).map(|root| (root * root) as f32).collect();
    let (values, mut total) = (first.clone_htod(&squares).unwrap(), first.alloc_zeros::<f32>(1).unwrap());
    let (count, scale) = (squares.len(), 2f32);
    let mut launch = second.launch_builder(&sum);
    launch.arg(&mut total).arg(&values).arg(&count).arg(&scale);
    // SAFETY: the arguments are the kernel's.
    unsafe { launch.launch(LaunchConfig::for_num_elems(count as u32)) }.unwrap();
    assert_eq!(first.clone_dtoh(&total).unwrap(), [1999.0 * 2000.0]);

    let error = compile_ptx("__global__ void k() { missing(); }").unwrap_err();
    assert!(error.to_string().contains("undeclared identifier"), "{error}");
}
