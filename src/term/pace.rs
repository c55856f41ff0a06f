//! Lets one piece of code be compiled twice: for the usual case alone, and for every case.

/// The hasty copy gives up before anything that would take a call, such as growing a vector, and so
/// has no machine registers to save. The careful copy then starts again, so code must slow down
/// before any effect that it could not repeat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Hasty,
    Careful,
}

pub enum Detour {
    Backtrack,
    SlowDown,
    /// Stop the run, for a reason that has been noted elsewhere.
    Leave,
}

pub type Paced<T = ()> = Result<T, Detour>;

impl Pace {
    #[inline(always)]
    pub fn slow_down(self) -> Paced {
        if self == Pace::Hasty { Err(Detour::SlowDown) } else { Ok(()) }
    }

    /// Unwraps what is always there. Even a panic is a call, so only the careful copy has one.
    #[inline(always)]
    pub fn sure<T>(self, item: Option<T>) -> Paced<T> {
        match item {
            Some(item) => Ok(item),
            None => self.slow_down().map(|()| unreachable!("an index is in range")),
        }
    }

    #[inline(always)]
    pub fn push<T>(self, items: &mut Vec<T>, item: T) -> Paced {
        if items.len() == items.capacity() {
            self.slow_down()?;
        }
        items.push(item);
        Ok(())
    }
}

#[inline(always)]
pub fn require(condition: bool) -> Paced {
    if condition { Ok(()) } else { Err(Detour::Backtrack) }
}
