//! A program: its texts, and what its last compilation made of them.

use std::collections::HashMap;
use std::ffi::CString;

use warploom_toolchain::{self as toolchain, Compiled, InMemory, Text, Toolchain, Toolkit};

use crate::api::*;
use crate::options::{self, Request};

type Strings<'a> = In<'a, In<'static, u8>>;

struct Program {
    source: Text,
    headers: Vec<Text>,
    names: Vec<String>,
    log: Vec<u8>,
    output: Option<Output>,
}

struct Output {
    ptx: Vec<u8>,
    cubin: Vec<u8>,
    /// By name expression.
    symbols: HashMap<String, CString>,
}

/// What a caller may ask for.
#[derive(Clone, Copy)]
pub enum Part {
    Log,
    Ptx,
    Cubin,
    Nothing,
}

static PROGRAMS: Handles<Program> =
    Handles::new(|| NVRTC_ERROR_INVALID_PROGRAM.because("the handle is not that of a live program"));

fn string(text: In<u8>) -> Result<String> {
    Ok(text.string()?.to_string_lossy().into_owned())
}

fn counted<'a>(list: Strings<'a>, count: i32) -> Result<&'a [In<'static, u8>]> {
    list.slice(count.try_into().map_err(|_| NVRTC_ERROR_INVALID_INPUT.because("a count is negative"))?)
}

fn terminated(text: String) -> Vec<u8> {
    (text + "\0").into_bytes()
}

pub fn create(
    handle: Out<nvrtcProgram>,
    source: In<u8>,
    name: In<u8>,
    count: i32,
    headers: Strings,
    header_names: Strings,
) -> Result<()> {
    if handle.is_null() {
        return Err(NVRTC_ERROR_INVALID_PROGRAM.because("there is no place for the handle"));
    }
    let text = |name, contents: In<u8>| Ok(Text { name, contents: contents.string()?.to_bytes().to_vec() });
    let name = string(name).ok().filter(|name| !name.is_empty()).unwrap_or("default_program".into());
    let headers = counted(header_names, count)?.iter().zip(counted(headers, count)?);
    let headers = headers.map(|(&name, &contents)| text(string(name)?, contents)).collect::<Result<_>>()?;
    let program =
        Program { source: text(name, source)?, headers, names: Vec::new(), log: vec![0], output: None };
    handle.write(nvrtcProgram(PROGRAMS.add(program)))
}

pub fn destroy(handle: Out<nvrtcProgram>) -> Result<()> {
    PROGRAMS.remove(handle.read_optional().unwrap_or_default().0)?;
    handle.write(nvrtcProgram::NULL)
}

pub fn add_name(handle: nvrtcProgram, expression: In<u8>) -> Result<()> {
    PROGRAMS.with(handle.0, |program| {
        if program.output.is_some() {
            return Err(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION.because("the program is compiled"));
        }
        program.names.push(string(expression)?);
        Ok(())
    })
}

pub fn compile(handle: nvrtcProgram, count: i32, given: Strings) -> Result<()> {
    PROGRAMS.with(handle.0, |program| {
        let given =
            counted(given, count)?.iter().map(|&option| string(option)).collect::<Result<Vec<_>>>()?;
        let (log, result) = match options::parse(&given).map(|request| program.compile(request)) {
            Ok(Ok((warnings, output))) => (warnings, Ok(output)),
            Ok(Err(toolchain::Error::Program(messages))) => {
                let first =
                    messages.lines().find(|line| line.contains("error")).unwrap_or_default().to_owned();
                (messages, Err(NVRTC_ERROR_COMPILATION.because(first)))
            }
            // The machine lacks something. Few programs would show the log for that.
            Ok(Err(other)) => {
                let error = NVRTC_ERROR_BUILTIN_OPERATION_FAILURE.because(other.to_string()).aloud();
                (format!("nvrtc: error: {other}\n"), Err(error))
            }
            Err(why) => (format!("nvrtc: error: {why}\n"), Err(NVRTC_ERROR_INVALID_OPTION.because(why))),
        };
        (program.log, program.output) = (terminated(log), None);
        program.output = Some(result?);
        Ok(())
    })
}

impl Program {
    /// Gives the warnings too.
    fn compile(&self, request: Request) -> Result<(String, Output), toolchain::Error> {
        let Self { source, headers, names, .. } = self;
        let input = InMemory { source, headers, names, device_by_default: request.device_by_default };
        let Compiled { ptx, container, symbols, warnings } =
            Toolchain::new(request.flags, own_toolkit()?)?.compile_in_memory(&input)?;
        let symbols = symbols.into_iter().map(|symbol| CString::new(symbol).unwrap_or_default());
        let output = Output {
            ptx: terminated(ptx),
            cubin: if request.wants_cubin { container } else { Vec::new() },
            symbols: names.iter().cloned().zip(symbols).collect(),
        };
        Ok((warnings, output))
    }

    fn part(&self, part: Part) -> &[u8] {
        match (part, &self.output) {
            (Part::Log, _) => &self.log,
            (Part::Ptx, Some(output)) => &output.ptx,
            (Part::Ptx, None) => &[0],
            (Part::Cubin, Some(output)) => &output.cubin,
            (Part::Cubin | Part::Nothing, _) => &[],
        }
    }
}

fn own_toolkit() -> Result<Toolkit, toolchain::Error> {
    let mut files =
        warploom_os::loaded_files().into_iter().filter(|file| file.ends_with("libwarploom_nvrtc.so"));
    files.find_map(|file| Toolkit::at(file.parent()?.parent()?)).ok_or_else(|| {
        toolchain::Error::Usage("libnvrtc has been copied out of the toolkit, whose headers it needs".into())
    })
}

pub fn size(handle: nvrtcProgram, part: Part, size: Out<usize>) -> Result<()> {
    PROGRAMS.with(handle.0, |program| size.write(program.part(part).len()))
}

pub fn copy(handle: nvrtcProgram, part: Part, bytes: Out<u8>) -> Result<()> {
    PROGRAMS.with(handle.0, |program| bytes.write_slice(program.part(part)))
}

#[allow(unsafe_code)]
pub fn symbol(handle: nvrtcProgram, expression: In<u8>, result: Out<In<'static, u8>>) -> Result<()> {
    PROGRAMS.with(handle.0, |program| {
        let too_early =
            || NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION.because("the program is not compiled");
        let (output, expression) = (program.output.as_ref().ok_or_else(too_early)?, string(expression)?);
        let unknown =
            || NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID.because(format!("`{expression}` was never added"));
        let symbol = output.symbols.get(&expression).ok_or_else(unknown)?;
        // SAFETY: the text lives as long as the program's output, and the API promises no more.
        result.write(unsafe { In::from_raw(symbol.as_ptr().cast()) })
    })
}
