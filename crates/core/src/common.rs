//! Driver functions that are the same for both drivers.

use std::ffi::CStr;

use warploom_api::*;

use crate::exports;

pub const fn with_common_functions(driver: &DriverTable) -> DriverTable {
    let table = driver_table! {
        cuGetErrorName => |code, name| write_text(name, code.name()),
        cuGetErrorString => |code, message| write_text(message, code.message()),
        cuGetProcAddress => |name, address, version, flags| {
            proc_address(name, address, version, flags, Out::NULL)?;
            if address.read()?.is_null() { Err(CUDA_ERROR_NOT_FOUND.into()) } else { Ok(()) }
        },
        cuGetProcAddress_v2 => proc_address;
        ..*driver
    };
    match driver.cuGetExportTable {
        Some(_) => table,
        None => driver_table! { cuGetExportTable => |_, _| Err(no_export_table()); ..table },
    }
}

fn write_text(result: Out<In<'static, u8>>, text: Option<&'static CStr>) -> Result<()> {
    result.write(text.map_or(In::NULL, In::from))?;
    text.map(drop).ok_or_else(|| CUDA_ERROR_INVALID_VALUE.because("no error has this code"))
}

fn no_export_table() -> Error {
    let reason = "cuGetExportTable is not supported: the program holds NVIDIA's own runtime or libraries\n  \
                  help: rebuild it with `warploom cc`, or with `nvcc -cudart shared`";
    CUDA_ERROR_NOT_SUPPORTED.because(reason).aloud()
}

/// Finds the newest form of a function that CUDA `version` has. An unknown name is no error.
fn proc_address(
    name: In<u8>,
    address: Out<Pointer>,
    version: i32,
    flags: u64,
    status: Out<CUdriverProcAddressQueryResult>,
) -> Result<()> {
    let per_thread = match flags.try_into().map(CUdriverProcAddress_flags) {
        Ok(CU_GET_PROC_ADDRESS_DEFAULT | CU_GET_PROC_ADDRESS_LEGACY_STREAM) => false,
        Ok(CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) => true,
        _ => {
            return Err(
                CUDA_ERROR_INVALID_VALUE.because(format!("{flags:#x} is not a flag of cuGetProcAddress"))
            );
        }
    };
    let found = find(&name.string()?.to_string_lossy(), version, per_thread);
    status.write_optional(found.err().unwrap_or(CU_GET_PROC_ADDRESS_SUCCESS));
    address.write(found.map_or(Pointer::NULL, exports::driver_address))
}

fn find(name: &str, version: i32, per_thread: bool) -> Result<usize, CUdriverProcAddressQueryResult> {
    let mut forms = DRIVER_SYMBOLS.iter().enumerate().filter(|(_, symbol)| symbol.plain == name).peekable();
    forms.peek().ok_or(CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND)?;
    let known = forms.filter(|(_, symbol)| symbol.since as i32 <= version);
    let best = known.max_by_key(|(_, symbol)| (symbol.since, symbol.per_thread == per_thread));
    best.map(|(index, _)| index).ok_or(CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_selects_the_form() {
        let symbol =
            |name, version, per_thread| find(name, version, per_thread).map(|at| DRIVER_SYMBOLS[at].name);
        assert_eq!(symbol("cuCtxCreate", 3020, false), Ok("cuCtxCreate_v2"));
        assert_eq!(symbol("cuCtxCreate", 12_040, true), Ok("cuCtxCreate_v3"));
        assert_eq!(symbol("cuCtxCreate", 13_000, false), Ok("cuCtxCreate_v4"));
        assert_eq!(symbol("cuMemcpyHtoD", 12_000, true), Ok("cuMemcpyHtoD_v2_ptds"));
        assert_eq!(
            symbol("cuLibraryLoadData", 11_080, false),
            Err(CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT)
        );
        assert_eq!(symbol("cuMemAlloc_v2", 13_000, false), Err(CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND));
    }
}
