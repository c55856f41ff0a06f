//! Time stamps as dates, and as text.

use jiff::civil::date;
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, Timestamp, ZonedDateTime};

use super::clock::{seconds, unify_float};
use crate::term::{Atom, Cell, Error, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("stamp_date_time(+Time, -Date, +Zone)", "Date is date(Y, M, D, H, Mn, S, Offset, Name, Dst) in Zone: local, 'UTC' or seconds west.", stamp_date_time),
    det("date_time_stamp(+Date, -Time)", "Time is a date/9 or date/3 term in seconds since 1970.", date_time_stamp),
    det("$time_text(+Format, +Time, -String)", "String is a time stamp or a date, laid out as strftime would.", time_text),
];

const OUT_OF_RANGE: Error = Error::Representation("time");

/// Seconds west of Greenwich, `local` or `'UTC'`.
fn zone(machine: &Machine, term: Cell) -> Fallible<TimeZone> {
    match term.as_atom().map(Atom::text) {
        _ if term.is_variable() => Ok(machine.host.time_zone()),
        Some("local") => Ok(machine.host.time_zone()),
        Some("UTC") => Ok(TimeZone::UTC),
        Some(_) => Err(Error::Domain("timezone", term)),
        None => (i32::try_from(machine.integer(term)?).ok())
            .and_then(|west| Offset::from_seconds(west.checked_neg()?).ok())
            .map(TimeZone::fixed)
            .ok_or(Error::Domain("timezone", term)),
    }
}

fn timestamp(machine: &Machine, term: Cell) -> Fallible<Timestamp> {
    let microseconds = (seconds(machine, term)? * 1e6).round() as i64;
    Timestamp::from_microsecond(microseconds).or(Err(OUT_OF_RANGE))
}

fn stamp_date_time(machine: &mut Machine, &[time, date, place, ..]: &Arguments) -> Fallible<bool> {
    let (stamp, zone) = (timestamp(machine, time)?, zone(machine, place)?);
    let (at, rules) = (zone.to_datetime(stamp), zone.to_offset_info(stamp));
    if place.is_variable() {
        machine.heap.unify(place, Cell::named("local"));
    }
    let [name, is_summer] = match machine.heap.deref(place).as_atom().map(Atom::text) {
        Some("local") => {
            [rules.abbreviation(), if rules.dst().is_dst() { "true" } else { "false" }]
        }
        Some(name) => [name, "-"],
        None => ["-", "-"],
    };
    let heap = &mut machine.heap;
    let mut parts = vec![heap.integer(at.year().into())];
    parts.extend(
        [at.month(), at.day(), at.hour(), at.minute()].map(|part| heap.integer(part.into())),
    );
    parts.push(heap.float(f64::from(at.second()) + f64::from(at.subsec_nanosecond()) / 1e9));
    parts.push(heap.integer((-rules.offset().seconds()).into()));
    parts.extend([name, is_summer].map(Cell::named));
    let built = heap.term("date", &parts);
    machine.unify(date, built)
}

/// Parts out of their range carry over, so that the 32nd of January is in February.
fn read_date(machine: &Machine, term: Cell) -> Fallible<ZonedDateTime> {
    let name = Atom::new("date");
    let (fields, second, zone) =
        match (machine.heap.unwrap(term, name), machine.heap.unwrap(term, name)) {
            (Some([year, month, day]), _) => {
                ([year, month, day, Cell::ZERO, Cell::ZERO], Cell::ZERO, machine.host.time_zone())
            }
            (_, Some([year, month, day, hour, minute, second, offset, _, _])) => {
                ([year, month, day, hour, minute], second, zone(machine, offset)?)
            }
            _ => return Err(Error::expected("date", term)),
        };
    let [year, month, day, hour, minute] = fields.map(|field| machine.integer(field));
    let (year, month, day, hour, minute) = (year?, month?, day?, hour?, minute?);
    let microseconds = (seconds(machine, second)? * 1e6).round() as i64;
    let steps = [
        Span::new().try_years(year),
        Span::new().try_months(month.saturating_sub(1)),
        Span::new().try_days(day.saturating_sub(1)),
        Span::new().try_hours(hour),
        Span::new().try_minutes(minute),
        Span::new().try_microseconds(microseconds),
    ];
    (steps.into_iter().try_fold(date(0, 1, 1).at(0, 0, 0, 0), |at, step| at.checked_add(step?)))
        .and_then(|at| at.to_zoned_datetime(zone))
        .or(Err(OUT_OF_RANGE))
}

fn date_time_stamp(machine: &mut Machine, &[date, time, ..]: &Arguments) -> Fallible<bool> {
    let stamp = read_date(machine, date)?.timestamp();
    unify_float(machine, time, stamp.as_microsecond() as f64 / 1e6)
}

fn time_text(machine: &mut Machine, &[format, time, string, ..]: &Arguments) -> Fallible<bool> {
    let at = match time.is_compound() {
        true => read_date(machine, time)?,
        false => timestamp(machine, time)?.to_zoned_datetime(machine.host.time_zone()),
    };
    let pattern = time_pattern(&machine.text(format)?)
        .map_err(|directive| Error::Existence("format", Cell::named(&directive)))?;
    let config = Config::new().custom(PosixCustom::new()).lenient(true);
    let text = (BrokenDownTime::from(&at).to_string_with_config(&config, &pattern))
        .or(Err(Error::Domain("time_format", format)))?;
    let text = machine.heap.string(&text);
    machine.unify(string, text)
}

/// A format as the date library spells it, or the first directive that does not exist.
fn time_pattern(format: &str) -> Result<String, String> {
    let mut pieces = format.split('%');
    let mut pattern = pieces.next().unwrap_or_default().to_owned();
    while let Some(piece) = pieces.next() {
        let rest = piece.trim_start_matches(|flag: char| flag.is_ascii_digit() || flag == ':');
        let flags = &piece[..piece.len() - rest.len()];
        pattern += &match rest.chars().next() {
            None if piece.is_empty() => format!("%%{}", pieces.next().unwrap_or_default()),
            Some('+') => format!("%c{}", &rest[1..]),
            Some('f') if flags.is_empty() => format!("%6{rest}"),
            Some(letter) if "aAbBcCdDefFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ".contains(letter) => {
                format!("%{flags}{rest}")
            }
            letter => return Err(format!("%{flags}{}", String::from_iter(letter))),
        };
    }
    Ok(pattern)
}
