//! Names the cause of the errors that come from pasting code out of a web page, a slide or a notebook.

const ENTITIES: [(&str, char); 5] =
    [("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&quot;", '"'), ("&nbsp;", ' ')];

pub fn at(text: &[u8], offset: usize) -> Option<String> {
    let lines_from = |start: usize| text[start..].split(|&byte| byte == b'\n').map(String::from_utf8_lossy);
    let start = text[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let (line, rest) = (lines_from(start).next()?, lines_from(offset).next()?);
    let token = match rest.strip_prefix('"') {
        Some(unclosed) if !unclosed.contains('"') => {
            &unclosed[unclosed.rfind('”').unwrap_or(unclosed.len())..]
        }
        _ => rest.split([' ', '"', '\'']).next()?,
    };
    if let Some(advice) = warploom_text::look_alike(token) {
        return Some(advice);
    }
    let code = line.split('"').step_by(2).collect::<String>();
    if let Some((entity, plain)) = ENTITIES.iter().find(|(entity, _)| code.contains(entity)) {
        return Some(format!(
            "`{entity}` is how HTML writes `{plain}`; copy the code from the page as it is shown"
        ));
    }
    let advice = match line.trim() {
        _ if line.contains('\0') => "the file seems to be UTF-16 with no byte-order mark; save it as UTF-8",
        _ if token.starts_with('\u{fffd}') => {
            "this is a character of another encoding, such as full-width punctuation in GBK or a no-break space \
             in Latin-1; type it again in ASCII"
        }
        "\u{1a}" => "this is the Ctrl-Z with which DOS ended a file; delete it",
        "#include" => "the header's name is missing, as when a web page takes `<stdio.h>` for a tag",
        line if line.starts_with("```") => "this line is Markdown's fence around the code; remove it",
        line if line.starts_with("%%") => "this line is a notebook's command, not CUDA; remove it",
        _ if is_numbered(lines_from(start).take(3).map(|line| leading_number(&line))) => {
            "the lines start with line numbers, as in a listing; remove them"
        }
        _ => return None,
    };
    Some(advice.into())
}

/// A listing's numbers come before the lines, or on lines of their own.
fn is_numbered(mut numbers: impl Iterator<Item = Option<u32>>) -> bool {
    let next = numbers.next().flatten().and_then(|first| first.checked_add(1));
    next.is_some() && numbers.any(|number| number == next)
}

fn leading_number(line: &str) -> Option<u32> {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    line[..line.len() - rest.len()].parse().ok().filter(|_| !rest.starts_with(','))
}
