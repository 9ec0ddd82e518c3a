//! Names the cause of the errors that come from pasting code out of a web page or a slide.

pub fn at(text: &[u8], offset: usize) -> Option<String> {
    let lines_from = |start: usize| text[start..].split(|&byte| byte == b'\n').map(String::from_utf8_lossy);
    let rest = lines_from(offset).next()?;
    let token = rest.split([' ', '"', '\'']).next()?;
    if let Some((found, (kind, plain))) = token.chars().find_map(|found| Some((found, look_alike(found)?))) {
        return Some(format!("`{found}` is {kind}, as web pages and word processors make; write `{plain}`"));
    }
    let mut lines =
        lines_from(text[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let (this, next) = (leading_number(&lines.next()?)?, leading_number(&lines.next()?)?);
    (next.checked_sub(this) == Some(1))
        .then(|| "the lines start with line numbers, as in a listing; remove them".into())
}

fn look_alike(character: char) -> Option<(&'static str, char)> {
    Some(match character {
        '“' | '”' | '„' => ("a curly quote", '"'),
        '‘' | '’' => ("a curly quote", '\''),
        '–' | '—' | '−' => ("a dash", '-'),
        '∗' | '×' => ("a multiplication sign", '*'),
        '！'..='～' => ("a full-width character", char::from_u32(u32::from(character) - 0xfee0)?),
        _ => return None,
    })
}

fn leading_number(line: &str) -> Option<u32> {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    line[..line.len() - rest.len()].parse().ok().filter(|_| !rest.starts_with(','))
}
