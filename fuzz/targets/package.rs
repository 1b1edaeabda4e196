//! Problem packages and their sets, as folders.
#![no_main]

use libfuzzer_sys::fuzz_target;
use upsolve::fuzzing::Set;

fuzz_target!(|input: &[u8]| {
    let folder = upsolve_fuzz::folder(input);
    let Ok(set) = Set::open(folder.path()) else { return };
    for package in set.packages.iter().flat_map(|it| set.package(&it.name)) {
        assert!(package.cases.iter().any(|it| it.name.starts_with("secret/")));
        assert!(package.passes > 0 && package.memory > 0 && package.output > 0 && package.code > 0);
        let samples = package.samples().into_values().flatten().flatten();
        for public in samples.chain(package.downloads().into_values()) {
            let name = public.strip_prefix(&package.files.root).unwrap();
            assert!(name.starts_with("data/sample") || name.starts_with("attachments"), "{name:?}");
        }
        let _ = package.included("python3");
        package.validators.iter().flatten().for_each(|it| _ = package.files.sources(it));
    }
});
