//! Compiles device code that a running program holds as text, as NVRTC does.
//!
//! The source and its headers become files in a scratch folder, whose name is taken out of all that the caller sees.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::front_end::Side;
use crate::{Error, Result, Toolchain, cannot, edits, write};

/// Each name expression becomes a variable with this name and a number, which holds its address.
const NAME_VARIABLE: &str = "__warploom_name_";

/// A file that is not on disk.
#[derive(Clone, Debug)]
pub struct Text {
    pub name: String,
    pub contents: Vec<u8>,
}

/// What to compile.
pub struct InMemory<'a> {
    pub source: &'a Text,
    /// Each is found by its name, before any file is.
    pub headers: &'a [Text],
    /// Expressions that name kernels or variables. A template's are instantiated.
    pub names: &'a [String],
    /// Whether a function without an execution space is a device function.
    pub device_by_default: bool,
}

/// The result of [`Toolchain::compile_in_memory`].
pub struct Compiled {
    pub ptx: String,
    /// A fat binary with the same code.
    pub container: Vec<u8>,
    /// The symbol of each of the [`names`](InMemory::names).
    pub symbols: Vec<String>,
    pub warnings: String,
}

impl Toolchain {
    /// Compiles the device side of `input` with this command line's flags.
    pub fn compile_in_memory(mut self, input: &InMemory) -> Result<Compiled> {
        let (work, log) = (self.scratch()?, Arc::new(Mutex::new(String::new())));
        let folder = nested_folder(&work, input);
        let source = self.lay_out(input, &work, &folder)?;
        self.log = Some(log.clone());

        let compile = |toolchain: &Self| toolchain.with_cccl(|it| it.compile_laid_out(&source, input.names));
        let mut result = compile(&self);
        // NVRTC has no C library, so programs define `int64_t` and `std::enable_if` for themselves.
        if matches!(&result, Err(Error::Program(messages)) if collides(messages)) {
            self.options.macros.push("-D__WL_FREESTANDING".into());
            result = compile(&self);
        }
        let plain = |messages: &str| messages.replace(&format!("{}/", folder.display()), "");
        match result {
            Ok(code) => {
                Ok(Compiled { warnings: plain(&log.lock().unwrap_or_else(PoisonError::into_inner)), ..code })
            }
            Err(Error::Program(messages)) => Err(Error::Program(plain(&messages))),
            Err(other) => Err(other),
        }
    }

    /// Writes the files, adds the flags that find them, and gives the source's path.
    fn lay_out(&mut self, input: &InMemory, work: &Path, folder: &Path) -> Result<PathBuf> {
        let place = |name: &str, contents: &[u8]| -> Result<PathBuf> {
            let path = folder.join(name.trim_start_matches('/'));
            let parent = path.parent().unwrap_or(folder);
            fs::create_dir_all(parent).map_err(cannot("write", parent))?;
            write(&path, contents).map(|()| path)
        };
        // Of two headers with one name, the first counts.
        for Text { name, contents } in input.headers.iter().rev() {
            let path = place(name, contents)?;
            if name.starts_with('/') {
                let pair = format!("{name};{}", path.display());
                self.options
                    .clang_flags
                    .extend(["-Xclang", "-remap-file", "-Xclang", &pair].map(String::from));
            }
        }
        let mut text = input.source.contents.clone();
        text.extend(name_variables(input.names).bytes());
        let name = &input.source.name;
        let is_taken = name.ends_with(['/', '.']) || input.headers.iter().any(|header| header.name == *name);
        let source = place(&if is_taken { format!("{name}.cu") } else { name.clone() }, &text)?;

        let options = &mut self.options;
        options.includes.insert(0, ("-I", folder.display().to_string()));
        // A quoted name is also looked for beside where the source says that it is.
        let beside = Path::new(name).parent().filter(|parent| *parent != Path::new(""));
        options.includes.push(("-iquote", beside.unwrap_or(".".as_ref()).display().to_string()));
        options.clang_flags.push(format!("-ffile-prefix-map={}/=", folder.display()));
        options.macros.push("-D__CUDACC_RTC__".into());
        if input.device_by_default {
            let pragma = work.join("device_by_default.h");
            write(&pragma, "#pragma clang force_cuda_host_device begin\n")?;
            options.includes.insert(0, ("-include", pragma.display().to_string()));
        }
        Ok(source)
    }

    fn compile_laid_out(&self, source: &Path, names: &[String]) -> Result<Compiled> {
        let work = self.scratch()?;
        let device = self.translate(source, Side::Device, &self.unit_id(source), &work)?;
        let messages = device.diagnostics.concat();
        let Some(ir) = device.ir else { return Err(Error::Program(messages)) };
        self.warn(&messages);
        let (ir, symbols) = edits::take_named_symbols(&self.without_host(ir), NAME_VARIABLE);
        let named = |(name, symbol): (&String, Option<String>)| {
            symbol.ok_or_else(|| {
                Error::Program(format!("error: `{name}` is not a kernel or a variable's address\n"))
            })
        };
        let symbols = names.iter().zip(symbols).map(named).collect::<Result<_>>()?;
        let code = self.finish(&self.edited_device_side(source, &ir), &work)?;
        Ok(Compiled { container: code.container(&[]), ptx: code.ptx, symbols, warnings: String::new() })
    }
}

/// A folder so deep inside `work` that no name's `..` can lead out.
fn nested_folder(work: &Path, input: &InMemory) -> PathBuf {
    let depths = input.headers.iter().chain([input.source]).map(|text| text.name.matches("..").count());
    (0..=depths.max().unwrap_or(0)).fold(work.to_owned(), |folder, _| folder.join("source"))
}

/// Variables, since clang 19 does not let a device function name a kernel.
fn name_variables(names: &[String]) -> String {
    names.iter().enumerate().fold("\n".to_owned(), |mut text, (index, name)| {
        let variable = format!("__device__ const volatile void *{NAME_VARIABLE}{index}");
        _ = write!(text, "\n{variable} = (const volatile void *)({name});");
        text
    })
}

/// Whether the program has defined something that a system header did already.
fn collides(messages: &str) -> bool {
    let signs =
        ["note: previous ", "note: candidate found by name lookup", "note: target of using declaration"];
    messages.lines().any(|line| {
        line.starts_with('/') && line.contains("/include/") && signs.iter().any(|sign| line.contains(sign))
    })
}
