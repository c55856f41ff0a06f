//! The classes of characters that tokens are made of.

pub fn is_layout(character: char) -> bool {
    character.is_whitespace()
}

/// May continue a name or a variable. Combining marks count: many scripts need them, and some
/// editors save `é` as two characters.
pub fn is_alphanumeric(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

pub fn starts_variable(character: char) -> bool {
    character == '_' || character.is_uppercase() && unicode_ident::is_xid_start(character)
}

/// Any letter but a capital, so scripts without case make atoms.
pub fn starts_name(character: char) -> bool {
    unicode_ident::is_xid_start(character) && !character.is_uppercase()
}

/// Makes names such as `=..` and `→`. Typographic quotes are left out, so that they can be reported.
pub fn is_symbol(character: char) -> bool {
    match character {
        '+' | '-' | '*' | '/' | '\\' | '^' | '<' | '>' | '=' | '~' => true,
        ':' | '.' | '?' | '@' | '#' | '&' | '$' => true,
        '\0'..='\x7f' | '‘'..='‟' | '\u{fffd}' => false,
        _ => !is_alphanumeric(character) && !is_invisible(character),
    }
}

/// Cannot be told from a space or from nothing, so it is written as an escape.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || character.is_whitespace() && character != ' '
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{feff}')
}
