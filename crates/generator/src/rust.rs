//! Prints the declarations as Rust. The macros that the text calls are in the crate `api`.

use std::collections::HashMap;

use crate::syntax::{self, Apis, Field, Function, Item, Kind, PRIMITIVES, Record, Type, plain_name};

pub fn types<'a>(items: impl IntoIterator<Item = &'a Item>) -> String {
    let mut out = String::new();
    let mut handle_of_tag = HashMap::new();
    for Item { name, like, kind, .. } in items {
        let first_of_tag = match kind {
            Kind::Handle { tag, .. } => Some(*handle_of_tag.entry(tag).or_insert(name)),
            _ => None,
        };
        let same = like.as_ref().or(first_of_tag.filter(|&first| first != name));
        out += &match (kind, same) {
            (Kind::Enum(values), _) => enumeration(name, same, values),
            (_, Some(same)) => format!("pub type {name} = {same};\n"),
            (Kind::Const(value @ 0..), _) => format!("pub const {name}: u32 = {value};\n"),
            (Kind::Const(value), _) => format!("pub const {name}: i32 = {value};\n"),
            (Kind::Record(fields), _) => record(name, fields),
            (Kind::Handle { .. }, _) => format!("handle!({name});\n"),
            (Kind::Typedef(target), _) => format!("pub type {name} = {};\n", ty(target, "'static")),
            (Kind::Callback(function), _) => {
                let signature = format!("({}) -> {}", parameters(function), result(function));
                format!("pub type {name} = Option<extern \"C\" fn{signature}>;\n")
            }
            (Kind::Macro(_) | Kind::Function(_) | Kind::Alias { .. } | Kind::Setting(_), _) => continue,
        };
    }
    out
}

fn enumeration(name: &str, like: Option<&String>, values: &[(String, i64)]) -> String {
    let rows: String = values.iter().map(|(name, value)| format!("{name} = {}, ", *value as u32)).collect();
    match like {
        Some(like) => format!("pub type {name} = {like};\nenumerators!({like}: {rows});\n"),
        None => format!("enumeration!({name}: {rows});\n"),
    }
}

/// A record, after those that are nested in it. These take the name of their field as a suffix.
fn record(name: &str, Record { keyword, fields }: &Record) -> String {
    let mut nested = String::new();
    let mut rows = String::new();
    for field in fields.iter().filter(|field| !field.only_in_c) {
        let field_name = if field.name == "_" { "variant" } else { &field.name };
        let field_type = match &field.ty {
            Type::Record(inner) => {
                let inner_name = format!("{name}_{field_name}");
                nested += &record(&inner_name, inner);
                inner_name
            }
            other => ty(other, "'static"),
        };
        let setter = if keyword == "union" { format!(" set_{field_name}") } else { String::new() };
        rows += &format!("{}{setter}: {field_type}, ", identifier(field_name));
    }
    format!("{nested}record!({keyword} {name} {{ {rows}}});\n")
}

pub fn functions(apis: &Apis) -> String {
    api("Driver", "driver", &apis.driver)
        + &api("Runtime", "runtime", &apis.runtime)
        + &forwarding(&apis.runtime)
}

/// The table of one API, the list of its symbols, and macros that hand both lists to another macro.
fn api(title: &str, lower: &str, items: &[Item]) -> String {
    let signature = |function: &Function| format!("({}) -> {}", parameters(function), result(function));
    let rows: String = syntax::functions(items)
        .map(|(item, function)| format!("    {}{};\n", item.name, signature(function)))
        .collect();
    let (mut symbols, mut exports) = (String::new(), String::new());
    for item in items {
        let (target, since) = match &item.kind {
            Kind::Function(function) => (&item.name, function.since),
            Kind::Alias { target, since } => (target, *since),
            _ => continue,
        };
        let found = syntax::functions(items).find(|(item, _)| item.name == *target);
        let (_, function) = found.unwrap_or_else(|| panic!("{target} is not declared"));
        let per_thread_form =
            function.per_thread.iter().map(|suffix| (format!("{}_{suffix}", item.name), true));
        for (symbol, per_thread) in [(item.name.clone(), false)].into_iter().chain(per_thread_form) {
            let (plain, forwards_to) = (plain_name(&item.name), &function.forwards_to);
            symbols += &format!(
                "    Symbol {{ name: {symbol:?}, function: {target:?}, plain: {plain:?}, since: {since}, \
                 per_thread: {per_thread}, forwards_to: {forwards_to:?} }},\n"
            );
            let answer = if function.result.is_some() { "value" } else { "status" };
            exports += &format!("    {answer} {symbol} {per_thread} {target}{};\n", signature(function));
        }
    }
    let upper = lower.to_uppercase();
    format!(
        "table! {{ {title}Table\n{rows}}}\n\
         /// Every name that the {lower} library exports.\n\
         pub static {upper}_SYMBOLS: &[Symbol] = &[\n{symbols}];\n\
         /// Calls a macro with a row `function(parameters) -> result;` for each {lower} function.\n\
         #[macro_export]\nmacro_rules! with_{lower}_functions {{ ($m:ident) => {{ $m! {{\n{rows}}} }} }}\n\
         /// The same for each exported symbol, in the order of [`{upper}_SYMBOLS`]. A row starts with\n\
         /// `status` or `value`, the symbol, and whether its default stream is the thread's.\n\
         #[macro_export]\nmacro_rules! with_{lower}_symbols {{ ($m:ident) => {{ $m! {{\n{exports}}} }} }}\n"
    )
}

fn forwarding(runtime: &[Item]) -> String {
    let rows = syntax::functions(runtime).filter_map(|(item, function)| {
        let names: Vec<String> = function.parameters.iter().map(|field| identifier(&field.name)).collect();
        Some(format!("    {} => {}({});\n", item.name, function.forwards_to.as_ref()?, names.join(", ")))
    });
    format!("forwarding! {{\n{}}}\n", rows.collect::<String>())
}

pub fn parameters(function: &Function) -> String {
    let parameter = |field: &Field| format!("{}: {}", identifier(&field.name), ty(&field.ty, "'_"));
    function.parameters.iter().map(parameter).collect::<Vec<_>>().join(", ")
}

pub fn result(function: &Function) -> String {
    function.result.as_ref().map_or("()".to_owned(), |result| ty(result, "'static"))
}

fn ty(of: &Type, lifetime: &str) -> String {
    match of {
        Type::Named(name) => {
            PRIMITIVES.iter().find(|row| row.0 == name).map_or(&**name, |row| row.2).to_owned()
        }
        Type::Pointer { to, .. } if matches!(&**to, Type::Named(name) if name == "void") => {
            "Pointer".to_owned()
        }
        Type::Pointer { to, constant } => {
            format!("{}<{lifetime}, {}>", if *constant { "In" } else { "Out" }, ty(to, "'static"))
        }
        Type::Array(element, length) => format!("[{}; {length}]", ty(element, lifetime)),
        Type::Record(_) => panic!("a nested record must be a field of its own"),
    }
}

fn identifier(name: &str) -> String {
    if ["type", "fn", "in", "mod", "ref"].contains(&name) { format!("{name}_") } else { name.to_owned() }
}
