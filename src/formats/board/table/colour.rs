//! Whether a cell is painted red, which is how some boards mark a failure.

/// Takes the value of a `bgcolor` attribute, or a `style` that may set a background.
pub fn is_red(bgcolor: &[u8], style: &[u8]) -> bool {
    let style = String::from_utf8_lossy(style).to_lowercase();
    let background =
        style.split(';').find_map(|rule| rule.trim().strip_prefix("background")?.split_once(':'));
    let bgcolor = String::from_utf8_lossy(bgcolor).to_lowercase();
    let colour = background.map_or(bgcolor.as_str(), |(_, colour)| colour).trim();
    match channels(colour) {
        Some([red, green, blue]) => red > green.max(blue) + 20 && green.abs_diff(blue) < 50,
        None => {
            ["red", "pink", "salmon", "tomato", "coral"].iter().any(|name| colour.ends_with(name))
        }
    }
}

fn channels(colour: &str) -> Option<[u32; 3]> {
    if let Some((_, numbers)) = colour.split_once('(') {
        let mut numbers =
            numbers.split([',', ')']).map(|number| number.trim().parse::<u8>().ok().map(u32::from));
        return Some([numbers.next()??, numbers.next()??, numbers.next()??]);
    }
    let digits = colour.trim_start_matches('#');
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        3 => Some([8, 4, 0].map(|shift| (value >> shift & 0xf) * 17)),
        6 => Some([16, 8, 0].map(|shift| value >> shift & 0xff)),
        _ => None,
    }
}
