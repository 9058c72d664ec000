//! The examples that draw a picture, against their goldens.

macro_rules! examples {
    ($($name:ident: $path:literal,)*) => {$(
        #[path = $path]
        #[expect(dead_code, reason = "its `main`")]
        mod $name;

        #[test]
        fn $name() -> goldraster::Result<()> {
            goldraster::check_golden(&$name::draw()?, concat!("examples/golden/", stringify!($name), ".png"))
        }
    )*};
}

examples! {
    bloom: "../../examples/bloom.rs",
    deferred: "../../examples/deferred.rs",
    shadow_map: "../../examples/shadow_map.rs",
    stencil_mirror: "../../examples/stencil_mirror.rs",
    toon: "../../examples/toon.rs",
}
