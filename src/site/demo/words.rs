//! What the invented judge's users and problems are called.

use fastrand::Rng;

const FIRST_NAMES: &str = "ada aiko amara anil arjun asha aylin bao bruno carmen chen dara dmitri \
    elif emeka esra farid femi freya goran hana hugo ines irena ivo jamal jin jonas kaia kenji kofi \
    lars leila lena luca mai malik marta mateo mei mira nadia nia nils noor omar oskar paulo petra \
    priya rafa ravi rosa sana sasha selin sven tariq tess timur uma vera wei yara yuki zofia";
const HANDLES: &str = "bitmask bigint cactus cipher comet convex cycle delta euler fenwick gauss \
    greedy heap kernel lambda matrix modulo nimber orbit parity pivot prime queue radix sieve \
    splay stack treap trie vertex";
const CREATURES: &str = "badger crane falcon ferret gecko heron ibex koala lemur lynx moth newt \
    otter owl panda puffin raven seal tapir wren yak";

const OWNERS: &str = "Astronomer Baker Beekeeper Captain Cartographer Clockmaker Conductor Courier \
    Ferryman Gardener Innkeeper Jeweller Librarian Mayor Miller Potter Ranger Tailor Weaver Wizard";
const QUALITIES: &str = "Ancient Balanced Broken Crooked Crowded Endless Floating Forgotten Frozen \
    Golden Hidden Lonely Lost Midnight Mirrored Painted Restless Secret Shifting Tangled Twin";

/// The chapters of the list, from the easiest: each with its sections, and what its titles are about.
pub const TOPICS: [(&str, [&str; 3], &str); 6] = [
    (
        "First steps",
        ["Input and output", "Conditions and loops", "Simulation"],
        "Calendars Receipts Dice Clocks Tickets Candles Postcards Marbles",
    ),
    (
        "Sorting and searching",
        ["Sorting", "Binary search", "Two pointers"],
        "Shelves Queues Parcels Medals Ladders Crates Ledgers Fences",
    ),
    (
        "Graphs",
        ["Traversal", "Shortest paths", "Spanning trees"],
        "Bridges Islands Tunnels Railways Canals Mazes Trails Harbours",
    ),
    (
        "Dynamic programming",
        ["Sequences", "Knapsacks", "Intervals and trees"],
        "Staircases Coins Tiles Backpacks Necklaces Towers Ribbons Orchards",
    ),
    (
        "Numbers and strings",
        ["Primes", "Counting", "Matching"],
        "Ciphers Digits Riddles Scrolls Anagrams Fractions Runes Lotteries",
    ),
    (
        "Geometry and flows",
        ["Hulls", "Sweeping", "Flows"],
        "Lighthouses Meadows Aqueducts Constellations Kites Fountains Sails Satellites",
    ),
];

fn one_of<'a>(words: &'a str, rng: &mut Rng) -> &'a str {
    let words: Vec<_> = words.split_whitespace().collect();
    words[rng.usize(..words.len())]
}

pub fn user_name(rng: &mut Rng) -> String {
    let (first, handle) = (one_of(FIRST_NAMES, rng), one_of(HANDLES, rng));
    match rng.u8(..6) {
        0 | 1 => first.to_owned(),
        2 => format!("{first}_{}", rng.lowercase()),
        3 => format!("{first}{}", rng.u8(2..100)),
        4 => format!("{first}_{handle}"),
        _ => format!("{handle}_{}", one_of(CREATURES, rng)),
    }
}

pub fn title(topic: usize, rng: &mut Rng) -> String {
    let things = one_of(TOPICS[topic].2, rng);
    match rng.u8(..5) {
        0 | 1 => format!("The {}'s {things}", one_of(OWNERS, rng)),
        _ => format!("{} {things}", one_of(QUALITIES, rng)),
    }
}
