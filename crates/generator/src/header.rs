//! Prints the declarations as the headers `cuda.h`, `driver_types.h` and `cuda_runtime_api.h`, and each library's.
//!
//! A function with several versions answers to its plain name in all of them: C++ sees overloads, and C a
//! macro that counts the arguments.

use std::collections::HashSet;

use crate::syntax::{self, Apis, Field, Function, Item, Kind, PRIMITIVES, Record, Type, plain_name};

/// What the two headers with functions share.
const FUNCTION_MACROS: &str = r#"#ifndef __WARPLOOM_FORM
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __WARPLOOM_FORM(name, suffix) name##_##suffix
#define __WARPLOOM_LABEL(name, suffix) __asm__(name "_" suffix)
#else
#define __WARPLOOM_FORM(name, suffix) name
#define __WARPLOOM_LABEL(name, suffix) __asm__(name)
#endif
#ifdef __cplusplus
#define __WARPLOOM_DEFAULT(value) = value
#else
#define __WARPLOOM_DEFAULT(value)
#endif
#define __WARPLOOM_ELEVENTH(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, chosen, ...) chosen
#endif
"#;

pub fn driver(apis: &Apis) -> String {
    let body = [
        "#include <stddef.h>\n#include <stdint.h>\n#include <stdlib.h>\n\n#define CUDAAPI\n#define CUDA_CB\n",
        &common(apis),
        &types(&apis.driver, "_st"),
        &functions(&apis.driver, "CUresult", |function| i64::from(function.1.since)),
    ];
    file("The CUDA driver API.", "__cuda_cuda_h__", &body)
}

pub fn runtime_types(apis: &Apis) -> String {
    let includes = "#include <limits.h>\n#include <stddef.h>\n\n#include \"vector_types.h\"\n";
    let body = [includes, &common(apis), &types(&apis.runtime, "")];
    file("The types and constants of the CUDA runtime API.", "__DRIVER_TYPES_H__", &body)
}

pub fn runtime_functions(apis: &Apis) -> String {
    let body = [
        "#include \"driver_types.h\"\n#include \"host_defines.h\"\n",
        &functions(&apis.runtime, "cudaError_t", |(item, _)| i64::from(plain_name(&item.name) == item.name)),
    ];
    file("The functions of the CUDA runtime API.", "__CUDA_RUNTIME_API_H__", &body)
}

pub fn library(title: &str, guard: &str, preamble: &str, status: &str, items: &[Item]) -> String {
    let body = [preamble, &types(items, "_st"), &functions(items, status, |_| 0)];
    file(&format!("The interface of {title}."), guard, &body)
}

fn file(summary: &str, guard: &str, parts: &[&str]) -> String {
    let body = parts.join("\n");
    format!(
        "/* {summary} Generated from its declarations: do not edit. */\n\
         #ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n"
    )
}

fn common(apis: &Apis) -> String {
    let guard = "CU_UUID_HAS_BEEN_DEFINED";
    format!("#ifndef {guard}\n#define {guard}\n{}#endif\n", types(&apis.common, "_st"))
}

/// Constants, then types, each after the types that it mentions.
fn types(items: &[Item], tag_suffix: &str) -> String {
    let mut printer = TypePrinter { items, tag_suffix, printed: HashSet::new(), out: String::new() };
    for Item { name, kind, .. } in items {
        match kind {
            Kind::Const(value) => printer.out += &format!("#define {name} {value}\n"),
            Kind::Macro(text) => printer.out += &format!("#define {name} {text}\n"),
            _ => {}
        }
    }
    items.iter().filter(|item| !item.hidden).for_each(|item| printer.print(item));
    printer.out
}

struct TypePrinter<'a> {
    items: &'a [Item],
    tag_suffix: &'a str,
    printed: HashSet<&'a str>,
    out: String,
}

impl<'a> TypePrinter<'a> {
    fn print(&mut self, Item { name, kind, .. }: &'a Item) {
        if !self.printed.insert(name) {
            return;
        }
        let definition = match kind {
            Kind::Enum(values) => {
                let rows: Vec<String> =
                    values.iter().map(|(name, value)| format!("  {name} = {value}")).collect();
                let tag = if name == "CUresult" { "cudaError_enum" } else { name };
                format!("enum {tag} {{\n{}\n}} {name}", rows.join(",\n"))
            }
            Kind::Record(record) => {
                record.fields.iter().for_each(|field| self.print_mentioned(&field.ty));
                format!("{} {name}{} {} {name}", record.keyword, self.tag_suffix, members(record, ""))
            }
            Kind::Handle { tag, constant } => {
                format!("{}struct {tag} *{name}", if *constant { "const " } else { "" })
            }
            Kind::Typedef(ty) => {
                self.print_mentioned(ty);
                declaration(ty, name, "")
            }
            Kind::Callback(function) => {
                function.parameters.iter().for_each(|field| self.print_mentioned(&field.ty));
                prototype(function, &format!("(*{name})"), "void")
            }
            _ => return,
        };
        self.out += &format!("typedef {definition};\n");
    }

    fn print_mentioned(&mut self, ty: &Type) {
        match ty {
            Type::Named(name) => {
                self.items.iter().filter(|item| item.name == *name).for_each(|i| self.print(i))
            }
            Type::Pointer { to: inner, .. } | Type::Array(inner, _) => self.print_mentioned(inner),
            Type::Record(record) => record.fields.iter().for_each(|field| self.print_mentioned(&field.ty)),
        }
    }
}

type Declared<'a> = (&'a Item, &'a Function);

/// Of the versions of a function, the plain name means the one that `rank` puts highest.
fn functions(items: &[Item], status: &str, rank: fn(&Declared) -> i64) -> String {
    let visible: Vec<Declared> = syntax::functions(items).filter(|(item, _)| !item.hidden).collect();
    let (mut renames, mut prototypes) = (String::new(), String::new());
    let (mut overloads, mut by_count) = (String::new(), String::new());
    for &(item, function) in &visible {
        let plain = if function.explicit { &item.name } else { plain_name(&item.name) };
        let mut older: Vec<Declared> = visible
            .iter()
            .copied()
            .filter(|(other, f)| !f.explicit && plain_name(&other.name) == plain)
            .collect();
        older.sort_by_key(rank);
        if older.pop().is_some_and(|(newest, _)| newest.name != item.name) {
            continue;
        }
        let symbol = &item.name;
        match &function.per_thread {
            Some(suffix) if plain == symbol => {
                renames += &format!(
                    "#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM\n#define {plain} {plain}_{suffix}\n#endif\n"
                );
            }
            Some(suffix) => renames += &format!("#define {plain} __WARPLOOM_FORM({symbol}, {suffix})\n"),
            None if plain != symbol => renames += &format!("#define {plain} {symbol}\n"),
            None => {}
        }
        prototypes += &format!("{};\n", prototype(function, plain, status));
        for (old, form) in &older {
            overloads += &format!("{} {};\n", prototype(form, plain, status), label(old, form));
            if old.name != plain {
                prototypes += &format!("{};\n", prototype(form, &old.name, status));
            }
        }
        by_count += &choice_by_count((item, function), &older, status);
    }
    format!(
        "{FUNCTION_MACROS}\n{renames}\n#ifdef __cplusplus\nextern \"C\" {{\n#endif\n{prototypes}\
         #ifdef __cplusplus\n}}\nextern \"C++\" {{\n{overloads}}}\n#else\n{by_count}#endif\n"
    )
}

/// For C: a macro that calls an older version when the number of arguments is that version's.
fn choice_by_count((item, function): Declared, older: &[Declared], status: &str) -> String {
    let older = || older.iter().filter(|(_, form)| form.parameters.len() != function.parameters.len());
    if older().next().is_none() {
        return String::new();
    }
    let mut out = String::new();
    for (old, form) in older() {
        out +=
            &format!("{} {};\n", prototype(form, &format!("__older_{}", old.name), status), label(old, form));
    }
    let per_thread_form =
        function.per_thread.iter().map(|suffix| (format!("{}_{suffix}", item.name), "ifdef"));
    let plain_form = (item.name.clone(), "ifndef");
    for (symbol, test) in per_thread_form.chain([plain_form]) {
        let choose = |count| match older().find(|(_, form)| form.parameters.len() == count) {
            Some((old, _)) => format!("__older_{}, ", old.name),
            None => format!("{symbol}, "),
        };
        let choices: String = (1..=10).rev().map(choose).collect();
        let define =
            format!("#define {symbol}(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, {choices}0)(__VA_ARGS__)\n");
        out += &match function.per_thread {
            Some(_) => format!("#{test} CUDA_API_PER_THREAD_DEFAULT_STREAM\n{define}#endif\n"),
            None => define,
        };
    }
    out
}

fn label(item: &Item, function: &Function) -> String {
    match &function.per_thread {
        Some(suffix) => format!("__WARPLOOM_LABEL({:?}, {suffix:?})", item.name),
        None => format!("__asm__({:?})", item.name),
    }
}

/// Parameters have no names, which a program's macros could spoil.
fn prototype(function: &Function, name: &str, status: &str) -> String {
    let parameter = |field: &Field| {
        let default = field.default.iter().map(|value| format!(" __WARPLOOM_DEFAULT({value})"));
        declaration(&field.ty, &format!("/*{}*/", field.name), "").replace("*/*", "* /*")
            + &default.collect::<String>()
    };
    let parameters: Vec<String> = function.parameters.iter().map(parameter).collect();
    let parameters = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
    let status = Type::Named(status.to_owned());
    declaration(function.result.as_ref().unwrap_or(&status), &format!("{name}({parameters})"), "")
}

fn members(record: &Record, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let member = |field: &Field| {
        let name = if field.name == "_" { "" } else { &field.name };
        format!("{inner}{};\n", declaration(&field.ty, name, &inner).trim_end())
    };
    format!("{{\n{}{indent}}}", record.fields.iter().map(member).collect::<String>())
}

/// C's inside-out spelling of `declarator` as a `ty`.
fn declaration(ty: &Type, declarator: &str, indent: &str) -> String {
    match ty {
        Type::Named(name) => {
            let spelling = PRIMITIVES.iter().find(|row| row.0 == name).map_or(&**name, |row| row.1);
            format!("{spelling} {declarator}")
        }
        Type::Pointer { to, constant: false } => declaration(to, &format!("*{declarator}"), indent),
        Type::Pointer { to, .. } if matches!(**to, Type::Pointer { .. }) => {
            declaration(to, &format!("const *{declarator}"), indent)
        }
        Type::Pointer { to, .. } => format!("const {}", declaration(to, &format!("*{declarator}"), indent)),
        Type::Array(element, length) => declaration(element, &format!("{declarator}[{length}]"), indent),
        Type::Record(record) => format!("{} {} {declarator}", record.keyword, members(record, indent)),
    }
}
