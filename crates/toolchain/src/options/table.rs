//! Every flag: its names, its effect and its line in `--help`.

use super::{Goal, Input, Language, Options, Runtime, words};
use Takes::{Checked, List, Nothing, Truth, Value};

pub struct Flag {
    /// Separated by spaces. Each is accepted with one dash or two.
    pub names: &'static str,
    pub takes: Takes,
    /// Empty for flags that have no effect.
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub enum Takes {
    Nothing(fn(&mut Options)),
    Value(fn(&mut Options, String)),
    /// Values separated by commas.
    List(fn(&mut Options, String)),
    Truth(fn(&mut Options, bool)),
    Checked(fn(&mut Options, &str) -> Result<(), String>),
}

/// Build systems read the first and fourth lines, and CMake before 4.1 looks for the words in the third.
const VERSION: &str = concat!(
    "nvcc: warploom Cuda compiler driver\n",
    "An open CUDA platform, which is not NVIDIA's\n",
    "Built on clang, to stand in for `nvcc: NVIDIA (R) Cuda compiler driver`\n",
    "Cuda compilation tools, release 13.0, V13.0.88\n",
    "Build warploom_",
    env!("CARGO_PKG_VERSION"),
    "\n"
);

const fn flag(names: &'static str, takes: Takes, help: &'static str) -> Flag {
    Flag { names, takes, help }
}

#[rustfmt::skip]
pub const FLAGS: &[Flag] = &[
    // What to make.
    flag("-o --output-file", Value(|o, file| o.output = Some(file.into())), "Name the output"),
    flag("-odir --output-directory", Value(|o, folder| o.output_folder = folder.into()), "Put unnamed outputs there"),
    flag("-link", Nothing(|o| o.goal = Goal::Link), "Link a program (the default)"),
    flag("-c --compile -dw --device-w", Nothing(|o| o.goal = Goal::Object), "Compile each source to an object"),
    flag("-dc --device-c", Nothing(|o| { o.goal = Goal::Object; o.relocatable = true }), "-c -rdc=true"),
    flag("-rdc --relocatable-device-code", Truth(|o, on| o.relocatable = on), "Let device code use other files' device code"),
    flag("-dlink --device-link", Nothing(|o| o.goal = Goal::DeviceLink), "Link only the device code, to an object"),
    flag("-nodlink --no-device-link", Nothing(|o| o.no_device_link = true), "Do not link device code"),
    flag("-lib", Nothing(|o| o.goal = Goal::Archive), "Make a static library"),
    flag("-shared", Nothing(|o| o.shared = true), "Make a shared library"),
    flag("--portable", Nothing(|o| o.portable = true), "Link a program that can be copied to another machine"),
    flag("-ptx", Nothing(|o| o.goal = Goal::Ptx), "Compile each source to PTX"),
    flag("-cubin", Nothing(|o| o.goal = Goal::Container("cubin")), "Compile each source, or PTX, for cuModuleLoad"),
    flag("-fatbin", Nothing(|o| o.goal = Goal::Container("fatbin")), "The same as -cubin"),
    flag("-E --preprocess", Nothing(|o| o.goal = Goal::Preprocess), "Only preprocess"),
    flag("-run", Nothing(|o| o.goal = Goal::Run), "Link a program and run it"),
    flag("-run-args", List(|o, argument| o.run_arguments.push(argument)), "Its arguments"),

    // The language.
    flag("-x", Checked(language), "Treat sources as cu, c++ or c"),
    flag("-std", Checked(standard), "c++11 to c++23 (default: c++17)"),
    flag("-D --define-macro", List(|o, name| define(o, &name)), "Define a macro"),
    flag("-U --undefine-macro", List(|o, name| o.macros.push(format!("-U{name}"))), "Undefine a macro"),
    flag("-I --include-path", List(|o, folder| o.includes.push(("-I", folder))), "Look for headers there"),
    flag("-isystem --system-include", List(|o, folder| o.includes.push(("-isystem", folder))), "The same, without warnings"),
    flag("-include --pre-include", List(|o, file| o.includes.push(("-include", file))), "Include this first"),
    flag("--extended-lambda --expt-extended-lambda", Nothing(|o| define(o, "__CUDACC_EXTENDED_LAMBDA__")), "Always on; defines its macro"),
    flag("--expt-relaxed-constexpr", Nothing(|o| define(o, "__CUDACC_RELAXED_CONSTEXPR__")), "Always on; defines its macro"),
    flag("--default-stream", Checked(default_stream), "legacy or per-thread"),
    flag("-w --disable-warnings", Nothing(|o| o.quiet = true), "Print no warnings"),

    // Device code.
    flag("-arch --gpu-architecture", Checked(architecture), "Any is accepted; we build for sm_70 to sm_80"),
    flag("-gencode --generate-code", Checked(generate_code), "The same; the highest counts"),
    flag("-G --device-debug", Nothing(|o| define(o, "__CUDACC_DEBUG__")), "Defines its macro; line tables are always on"),
    flag("--use_fast_math --use-fast-math", Nothing(fast_math), "Approximate functions, and the next three"),
    flag("-ftz", Truth(|o, on| o.floats.flush_to_zero = on), "Flush subnormal floats to zero"),
    flag("-prec-div", Truth(|o, on| o.floats.approximate_division = !on), "Round float division correctly"),
    flag("-prec-sqrt", Truth(|o, on| o.floats.approximate_square_root = !on), "Round sqrtf correctly"),
    flag("-fmad", Truth(|o, on| o.floats.no_contraction = !on), "Fuse multiplications and additions"),

    // Host code.
    flag("-O --optimize", Checked(optimise), "Optimise host code; device code always is"),
    flag("-g --debug", Nothing(|o| o.host_flag("-g")), "Full debug information for host code"),
    flag("-pg --profile", Nothing(|o| o.host_flag("-pg")), "Instrument host code for gprof"),
    flag("-noeh --no-exceptions", Nothing(|o| o.host_flag("-fno-exceptions")), "No exceptions in host code"),
    flag("-Xcompiler --compiler-options", Value(compiler_flags), "Flags for host code"),
    flag("-ccbin --compiler-bindir", Value(|o, path| o.host_compiler = Some(path.into())), "The compiler for C and C++ files, and the linker"),
    flag("--forward-unknown-to-host-compiler --forward-unknown-to-host-linker --forward-unknown-opts", Nothing(|o| o.forward_unknown = true), "Treat unknown flags as -Xcompiler"),

    // Linking.
    flag("-l --library", List(|o, name| o.inputs.push(Input::Library(name))), "Link a library"),
    flag("-L --library-path", List(|o, folder| o.library_folders.push(folder.into())), "Look for libraries there"),
    flag("-Xlinker --linker-options", Value(linker_flags), "Flags for the linker"),
    flag("-arbin --archiver-binary", Value(|o, path| o.archiver = Some(path.into())), "The `ar` for -lib"),
    flag("-cudart", Checked(runtime), "static (the default), shared or none"),

    // Dependency files.
    flag("-M --generate-dependencies", Nothing(|o| o.goal = Goal::Dependencies), "Only write a rule for make"),
    flag("-MM --generate-nonsystem-dependencies", Nothing(|o| { o.goal = Goal::Dependencies; o.make_rule.without_system_headers = true }), "The same, without system headers"),
    flag("-MD --generate-dependencies-with-compile", Nothing(|o| o.make_rule.while_compiling = true), "Write the rule while compiling"),
    flag("-MMD --generate-nonsystem-dependencies-with-compile", Nothing(|o| { o.make_rule.while_compiling = true; o.make_rule.without_system_headers = true }), "The same, without system headers"),
    flag("-MF --dependency-output", Value(|o, file| o.make_rule.file = Some(file.into())), "The rule's file"),
    flag("-MT --dependency-target-name", Value(|o, target| o.make_rule.target = Some(target)), "The rule's target"),
    flag("-MP --generate-dependency-targets", Nothing(|o| o.make_rule.phony_targets = true), "Add an empty rule for each header"),

    // The command itself.
    flag("-optf --options-file", List(|o, file| o.response_files.push(file)), "Read flags from a file"),
    flag("-keep -save-temps", Nothing(|o| o.keep = true), "Keep each source's PTX and LLVM IR"),
    flag("-keep-dir", Value(|o, folder| o.keep_folder = folder.into()), "Keep them there"),
    flag("-v --verbose", Nothing(|o| o.verbose = true), "Print each step"),
    flag("-dryrun", Nothing(|o| { o.verbose = true; o.dry_run = true }), "Print the settings, and build nothing"),
    flag("-V --version", Nothing(|o| o.goal = Goal::Answer(VERSION)), "Print the CUDA version that we stand in for"),
    flag("-arch-ls --list-gpu-arch", Nothing(|o| o.goal = Goal::Answer("compute_70\ncompute_75\ncompute_80\n")), "List the architectures"),
    flag("-code-ls --list-gpu-code", Nothing(|o| o.goal = Goal::Answer("sm_70\nsm_75\nsm_80\n")), "The same, as real ones"),
    flag("-h --help", Nothing(|o| o.goal = Goal::Help), "Print this"),

    // These tune NVIDIA's tools or their warnings, or ask for what we always do.
    flag("-m64 -lineinfo --generate-line-info -src-in-ptx --source-in-ptx -res-usage --resource-usage \
          -dlto --dlink-time-opt -lto -gen-opt-lto -jobserver -reloc-ptx --relocatable-ptx \
          -aug-hls --augment-host-linker-script -restrict --extra-device-vectorization -ewp --extensible-whole-program \
          --allow-unsupported-compiler --use-local-env -noprof --dont-use-profile -no-compress \
          -Wno-deprecated-gpu-targets -Wno-deprecated-declarations -Wreorder -Wdefault-stream-launch \
          -Wmissing-launch-bounds -Wext-lambda-captures-this -err-no --display-error-number \
          -no-err-no --no-display-error-number --keep-device-functions -nohdinitlist -nohdmoveforward \
          --no-host-device-initializer-list --no-host-device-move-forward -objtemp --objdir-as-tempdir",
         Nothing(|_| {}), ""),
    flag("-code --gpu-code -m --machine -maxrregcount -t --threads -split-compile -Xptxas --ptxas-options \
          -Xnvlink --nvlink-options -Xfatbin --fatbin-options -Xcudafe -Xcicc -Xarchive --archive-options \
          -Werror -diag-suppress -diag-warn -diag-error -dopt -cudadevrt -compress-mode -Ofc --Ofast-compile \
          -ftemplate-backtrace-limit -ftemplate-depth -brief-diag --brief-diagnostics -frandom-seed \
          -target-dir --target-directory -ldir --libdevice-directory -jtd --jump-table-density -time \
          -static-global-template-stub -device-entity-has-hidden-visibility -opt-info --optimization-info \
          -split-compile-extended -fdevice-time-trace -device-stack-protector -e --entries -hls --host-linker-script",
         Value(|_, _| {}), ""),
];

/// The flag that `word` names, and the value that is attached to it.
pub fn find(word: &str) -> Option<(&'static Flag, Option<&str>)> {
    let named = |wanted: &str| {
        let wanted = wanted.trim_start_matches('-');
        FLAGS.iter().find(|flag| flag.names.split(' ').any(|name| name.trim_start_matches('-') == wanted))
    };
    let whole = || Some((named(word)?, None));
    let with_equals = || word.split_once('=').and_then(|(name, value)| Some((named(name)?, Some(value))));
    let run_together = || {
        let attaches =
            |name: &&str| word.starts_with(name) && (*name != "-t" || word[2..].parse::<u32>().is_ok());
        let name = ["-D", "-U", "-I", "-L", "-l", "-O", "-t", "-isystem"].into_iter().find(attaches)?;
        Some((named(name)?, Some(&word[name.len()..])))
    };
    whole().or_else(with_equals).or_else(run_together)
}

fn define(options: &mut Options, name: &str) {
    options.macros.push(format!("-D{name}"));
}

fn fast_math(options: &mut Options) {
    define(options, "__USE_FAST_MATH__");
    let floats = &mut options.floats;
    (floats.flush_to_zero, floats.approximate_division, floats.approximate_square_root) = (true, true, true);
}

fn compiler_flags(options: &mut Options, flags: String) {
    let mut words = words::flags(&flags).into_iter();
    while let Some(word) = words.next() {
        match ["-isystem", "-include", "-iquote", "-I"].into_iter().find(|name| *name == word) {
            Some(name) if words.len() > 0 => options.includes.extend(words.next().map(|path| (name, path))),
            _ => options.host_flag(&word),
        }
    }
}

fn linker_flags(options: &mut Options, flags: String) {
    options.inputs.extend(words::flags(&flags).iter().map(|flag| Input::LinkerFlag(format!("-Wl,{flag}"))));
}

fn one_of<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|(name, _)| *name == value).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        format!("takes one of {}, not `{value}`", names.join(", "))
    })
}

fn language(options: &mut Options, value: &str) -> Result<(), String> {
    let choices = [("cu", Language::Cuda), ("c++", Language::Cxx), ("c", Language::C)];
    one_of(value, &choices).map(|language| options.language = Some(language))
}

fn standard(options: &mut Options, value: &str) -> Result<(), String> {
    let choices = [("c++03", 11), ("c++11", 11), ("c++14", 14), ("c++17", 17), ("c++20", 20), ("c++23", 23)];
    let family = if value.starts_with("gnu") { "gnu" } else { "c" };
    one_of(&value.replace("gnu", "c"), &choices)
        .map(|year| options.standard = Some(format!("{family}++{year}")))
}

fn default_stream(options: &mut Options, value: &str) -> Result<(), String> {
    if one_of(value, &[("legacy", false), ("null", false), ("per-thread", true)])? {
        define(options, "CUDA_API_PER_THREAD_DEFAULT_STREAM");
    }
    Ok(())
}

fn optimise(options: &mut Options, value: &str) -> Result<(), String> {
    let level: u32 = value
        .parse()
        .map_err(|_| format!("takes a number, not `{value}`"))
        .or_else(|why| one_of(value, &[("s", 2), ("g", 1), ("fast", 3)]).map_err(|_| why))?;
    options.host_flag(&format!("-O{}", level.min(3)));
    Ok(())
}

fn runtime(options: &mut Options, value: &str) -> Result<(), String> {
    let choices = [("static", Runtime::Static), ("shared", Runtime::Shared), ("none", Runtime::None)];
    one_of(value, &choices).map(|runtime| options.runtime = runtime)
}

fn architecture(options: &mut Options, value: &str) -> Result<(), String> {
    let numbered = value.split_once('_').filter(|(kind, _)| ["sm", "compute", "lto"].contains(kind));
    let number = match value {
        "native" | "all" | "all-major" => Some(u32::MAX),
        _ => numbered.and_then(|(_, number)| number.trim_end_matches(['a', 'f']).parse().ok()),
    };
    options.architectures.push(number.ok_or(format!("takes an architecture such as sm_80, not `{value}`"))?);
    Ok(())
}

fn generate_code(options: &mut Options, value: &str) -> Result<(), String> {
    let mut parts = value.split(',').map(|part| part.trim_matches(['"', '\'']));
    let virtual_architecture = parts.find_map(|part| part.strip_prefix("arch="));
    architecture(options, virtual_architecture.ok_or("takes a value such as arch=compute_80,code=sm_80")?)
}
