//! The two ways in which nvcc cuts text into pieces.

/// Cuts at white space as a shell does, honouring quotes and backslashes.
pub fn split(text: &str) -> Vec<String> {
    cut(text, |_, character| character.is_whitespace())
}

/// Cuts the value of `-Xcompiler` or `-Xlinker`, at commas too, but not inside a flag such as `-Wl,-rpath,x`.
pub fn flags(text: &str) -> Vec<String> {
    cut(text, |word, character| character.is_whitespace() || character == ',' && !word.starts_with("-Wl"))
}

fn cut(text: &str, separates: impl Fn(&str, char) -> bool) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', None | Some('"')) => {
                word.extend(characters.find(|&next| next != '\r').filter(|&next| next != '\n'))
            }
            ('"' | '\'', None) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            (_, None) if separates(&word, character) => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// Cuts a list at its commas, other than those in quotes or brackets, or after a backslash.
pub fn list(text: &str) -> Vec<String> {
    let (mut items, mut item, mut depth, mut quoted) = (Vec::new(), String::new(), 0, false);
    for character in text.chars() {
        match character {
            ',' if item.ends_with('\\') => _ = item.pop(),
            ',' if depth == 0 && !quoted => {
                items.push(std::mem::take(&mut item));
                continue;
            }
            '"' => quoted = !quoted,
            '(' | '[' | '{' if !quoted => depth += 1,
            ')' | ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        item.push(character);
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}
