//! A file gives the same result however it was saved, and pasted code gets a message that names what is wrong.

use crate::faults::{kernel_with, loader};
use crate::{COUNT, Finish, Project};

/// Each way to save `text`, which has `?` in a comment.
fn savings(text: &str) -> [(&'static str, Vec<u8>); 7] {
    let chinese = text.replace('?', "步长");
    let marked = format!("\u{feff}{}", chinese.replace('\n', "\r\n"));
    let with_bytes = |bytes: &[u8]| text.split('?').map(str::as_bytes).collect::<Vec<_>>().join(bytes);
    [
        ("utf-16le", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf-16be", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("mark and crlf", marked.into()),
        ("gbk", with_bytes(b"\xb2\xbd\xb3\xa4")),
        ("latin-1", with_bytes(b"gr\xf6\xdfe")),
        ("no final newline", chinese.trim_end().into()),
        ("cr", text.replace('\n', "\r").into()),
    ]
}

#[test]
fn sources_headers_and_option_files() {
    let project = Project::new(&[]);
    let mut main = String::new();
    for (index, (name, _)) in savings("").iter().enumerate() {
        let saved = |text: String| savings(&text)[index].1.clone();
        project.write(&format!("我的 files/{name}.h"), saved(format!("// ?\nconst int H{index} = 1;\n")));
        let source = format!("#include \"{name}.h\"\n// ?\nint c{index}() {{ return H{index}; }}\n");
        project.write(&format!("我的 files/{index}.cpp"), saved(source));
        project.write(&format!("{index}.txt"), saved(format!("-DF{index}=1\n\"我的 files/{index}.cpp\"\n")));
        main += &format!(
            "#include \"{name}.h\"\nint c{index}();\nint n{index} = H{index} + F{index} + c{index}();\n"
        );
    }
    main += &COUNT.replace("= ", "=\u{a0}").replace("host[3])", "n0 + n1 + n2 + n3 + n4 + n5 + n6)");
    project.write("我的 files/向量.cu", &savings(&main)[0].1);
    let run = |verb: &str| {
        project
            .warploom(verb)
            .arg("我的 files/向量.cu")
            .args((0..7).map(|index| format!("@{index}.txt")))
            .succeeds()
    };
    assert_eq!(run("run"), "1 2 3 21\n");
    assert!(run("cc -MM").contains("utf-16be.h"));
}

#[test]
fn ptx_files() {
    let project = Project::new(&[]);
    for (name, bytes) in savings(&kernel_with("// ?\nmov.u32 %x, 42;")) {
        project.write("我的 kernel.ptx", bytes);
        assert_eq!(project.command(loader()).arg("我的 kernel.ptx").finish().stdout, "42\n", "{name}");
    }
    project.write("pasted.ptx", kernel_with("mov.u32\u{a0}%x, 42;"));
    let message = project.command(loader()).arg("pasted.ptx").fails();
    assert!(message.contains("line 6, column 8: U+00A0 is a no-break"), "{message}");
}

#[test]
fn check_and_profile_show_the_source_s_lines() {
    let kernel = "// ?\n__device__ void NAME(int *data) {\n    data[threadIdx.x * 32] = 1;\n}\n";
    let (project, mut includes, mut calls) = (Project::new(&[]), String::new(), String::new());
    for index in 0..7 {
        let text = kernel.replace("NAME", &format!("fill{index}")).replace("= 1", &format!("= {index}"));
        project.write(&format!("头 {index}.h"), &savings(&text)[index].1);
        includes += &format!("#include \"头 {index}.h\"\n");
        calls += &format!("fill{index}(data + {index});");
    }
    let main = "int main(int count, char **) { int *data; cudaMalloc(&data, 4096 / count); k<<<1, 32>>>(data); cudaFree(data); }";
    project.write("a.cu", format!("{includes}__global__ void k(int *data) {{ {calls} }}\n{main}"));
    project.write("known.txt", &savings("# ?\n* a.cu:999\n")[0].1);

    let report = project.warploom("check --suppress known.txt a.cu -- small").fails();
    assert!(
        report.contains("--> 头 0.h:3:") && report.contains("3 |     data[threadIdx.x * 32] = 0;\n"),
        "{report}"
    );
    let report = project.warploom("profile a.cu").finish().stderr;
    assert!((0..7).all(|index| report.contains(&format!("data[threadIdx.x * 32] = {index};"))), "{report}");
}

#[test]
fn pasted_code_is_recognised() {
    let pastes: [(&[u8], &str); 13] = [
        ("const char *text = “hello”;".as_bytes(), "`“` is a curly quote"),
        ("const char *text = \"hello”;".as_bytes(), "`”` is a curly quote"),
        ("int x = 1；".as_bytes(), "`；` is a full-width character"),
        ("int \u{200b}x;".as_bytes(), "U+200B is an invisible character"),
        (b"int x = 1\xa3\xbb", "another encoding"),
        (b"1 int x;\n2 int y;\n", "line numbers"),
        (b"1\nint x;\n2\nint y;\n", "line numbers"),
        (b"int x, *p = &amp;x;", "`&amp;` is how HTML writes `&`"),
        (b"#include\n", "takes `<stdio.h>` for a tag"),
        (b"```cuda\nint x;\n```\n", "Markdown's fence"),
        (b"%%cuda\nint x;\n", "a notebook's command"),
        (b"#\0i\0f\0", "UTF-16 with no byte-order mark"),
        (b"int x;\n\x1a", "Ctrl-Z"),
    ];
    let project = Project::new(&[]);
    for (source, cause) in pastes {
        project.write("a.cu", source);
        let message = project.warploom("cc -ptx a.cu").fails();
        assert!(message.contains(cause), "{message}");
    }
    assert!(project.warploom("cc a.cu –o a").fails().contains("`–` is a dash"));
}
