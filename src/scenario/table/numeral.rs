//! Numbers as a spreadsheet formats them: `1,5`, `1.234,5`, `1,234.5`, `1 234`.

/// What sets off decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

impl Mark {
    fn symbol(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }
}

/// The digits and marks that a cell begins with.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numeral<'t> {
    cell: &'t str,
    sign: &'t str,
    digits: &'t str,
}

impl<'t> Numeral<'t> {
    pub fn leading(cell: &'t str) -> Self {
        let (sign, rest) = cell.split_at(usize::from(cell.starts_with(['+', '-'])));
        let end = rest.find(|letter: char| !letter.is_ascii_digit() && !is_separator(letter));
        Self { cell, sign, digits: rest[..end.unwrap_or(rest.len())].trim_end() }
    }

    pub fn has(self, mark: Mark) -> bool {
        self.digits.contains(mark.symbol())
    }

    /// The decimal mark, if the number makes sense with only one of the two.
    pub fn evident_mark(self) -> Option<Mark> {
        match (self.fits(Mark::Point), self.fits(Mark::Comma)) {
            (true, false) => Some(Mark::Point),
            (false, true) => Some(Mark::Comma),
            _ => None,
        }
    }

    /// Whether it is another number under each mark, as `1,234` is.
    pub fn is_ambiguous(self) -> bool {
        (self.has(Mark::Point) || self.has(Mark::Comma))
            && self.fits(Mark::Point)
            && self.fits(Mark::Comma)
    }

    /// The cell with a decimal point and no other mark, or as it is if it makes no sense.
    pub fn plain<'s>(self, mark: Mark, scratch: &'s mut String) -> &'s str
    where
        't: 's,
    {
        let is_plain = |byte: u8| byte.is_ascii_digit() || (byte, mark) == (b'.', Mark::Point);
        if self.digits.bytes().all(is_plain) || !self.fits(mark) {
            return self.cell;
        }
        scratch.clear();
        scratch.push_str(self.sign);
        scratch.extend(self.digits.chars().filter_map(|letter| match letter {
            '0'..='9' => Some(letter),
            _ => (letter == mark.symbol()).then_some('.'),
        }));
        scratch.push_str(&self.cell[self.sign.len() + self.digits.len()..]);
        scratch
    }

    /// Whether, with this decimal mark, every other separator sets off thousands.
    fn fits(self, mark: Mark) -> bool {
        let (whole, fraction) = self.digits.split_once(mark.symbol()).unwrap_or((self.digits, ""));
        let in_thousands = |(first, rest): (&str, &str)| {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && rest.split(is_separator).all(|group| group.len() == 3)
        };
        !fraction.contains(is_separator) && whole.split_once(is_separator).is_none_or(in_thousands)
    }
}

fn is_separator(letter: char) -> bool {
    matches!(letter, '.' | ',' | ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’')
}
