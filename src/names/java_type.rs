//! The names of Java types: descriptors, generated classes, and abbreviated packages.

/// A descriptor or internal name as Java spells it: `[[I` is `int[][]`, `Lshop/Cart;` is `shop.Cart`.
pub fn from_descriptor(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let dimensions = descriptor.len() - element.len();
    let name = match element {
        // A class can be called `B`, so a letter is only a primitive in an array.
        _ if dimensions == 0 => None,
        "Z" => Some("boolean"),
        "B" => Some("byte"),
        "C" => Some("char"),
        "S" => Some("short"),
        "I" => Some("int"),
        "J" => Some("long"),
        "F" => Some("float"),
        "D" => Some("double"),
        _ => None,
    };
    let class = || element.strip_prefix('L').and_then(|class| class.strip_suffix(';'));
    name.or_else(class).unwrap_or(element).replace('/', ".") + &"[]".repeat(dimensions)
}

/// `int` and `[][]` for `int[][]`.
pub fn split_array(name: &str) -> (&str, &str) {
    name.split_at(name.trim_end_matches("[]").len())
}

/// A class's name without the serial numbers of a generated one, which differ from run to run.
pub fn without_serial(class: &str) -> &str {
    const NUMBERED: [&str; 5] = [
        "$$Lambda",
        "$Proxy",
        "GeneratedMethodAccessor",
        "GeneratedConstructorAccessor",
        "GeneratedSerializationConstructorAccessor",
    ];
    /// What the libraries that generate subclasses put before a hash or a random word.
    const SUFFIXED: [&str; 10] = [
        "CGLIB$$",
        "ByGuice$$",
        "$ByteBuddy$",
        "$HibernateProxy$",
        "$HibernateBasicProxy$",
        "$HibernateInstantiator$",
        "$MockitoMock$",
        "$auxiliary$",
        "_$$_jvst",
        "_$$_javassist",
    ];
    // A hidden class has its address after `/` or `+`, and in some tools after a dot.
    let class = class.split(['/', '+', '.']).next().unwrap_or(class);
    if let Some(end) = SUFFIXED.iter().find_map(|mark| Some(class.find(mark)? + mark.len())) {
        return class[..end].trim_end_matches('$');
    }
    let stem = class.trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = stem.strip_suffix('$').unwrap_or(stem);
    if NUMBERED.iter().any(|generated| stem.ends_with(generated)) { stem } else { class }
}

/// A method's name without the random words of ByteBuddy's `get$original$AbC3dE9f`.
pub fn method_without_serial(method: &str) -> String {
    /// The number of `lambda$original$0` is shorter, and is the same in every run.
    const SHORTEST_WORD: usize = 7;
    let mut previous = "";
    let parts = method.split('$').enumerate().filter(|&(place, part)| {
        let is_marked = matches!(std::mem::replace(&mut previous, part), "accessor" | "original");
        !(is_marked && place > 1 && part.len() >= SHORTEST_WORD)
    });
    Vec::from_iter(parts.map(|(_, part)| part)).join("$")
}

/// `j.u.` for `java.util`.
pub fn initials(package: &str) -> String {
    package
        .split(['.', '/'])
        .filter_map(|level| level.chars().next())
        .flat_map(|initial| [initial, '.'])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptors_read_as_java() {
        let descriptors = ["[[I", "[Lshop/Cart$Line;", "Lshop/Cart;", "shop/Cart", "Lexer", "B"];
        let expected = ["int[][]", "shop.Cart$Line[]", "shop.Cart", "shop.Cart", "Lexer", "B"];
        assert_eq!(descriptors.map(from_descriptor), expected);
    }

    #[test]
    fn only_generated_classes_lose_their_numbers() {
        for (class, expected) in [
            ("Cart$$Lambda$152/0x00007fa280114c90", "Cart$$Lambda"),
            ("Cart$$Lambda+0x00007f4e54008a08.1344199921", "Cart$$Lambda"),
            ("LambdaForm$MH/0x0008", "LambdaForm$MH"),
            ("GeneratedMethodAccessor12", "GeneratedMethodAccessor"),
            ("$Proxy7", "$Proxy"),
            ("Cart$$EnhancerBySpringCGLIB$$1a2b3c4d", "Cart$$EnhancerBySpringCGLIB"),
            ("Item$HibernateProxy$AbC3dE9f", "Item$HibernateProxy"),
            ("Cart$1", "Cart$1"),
            ("Base64", "Base64"),
        ] {
            assert_eq!(without_serial(class), expected);
        }
    }
}
