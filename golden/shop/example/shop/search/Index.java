package example.shop.search;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

public final class Index {
    private final Map<String, Integer> frequencies = new TreeMap<>();
    private final List<String> products;

    public Index(List<String> products) {
        this.products = products;
        products.forEach(this::add);
    }

    private void add(String product) {
        for (String word : product.split(" ")) {
            frequencies.merge(word, 1, Integer::sum);
        }
    }

    public List<String> search(String query) {
        return products.stream()
                .filter(Pattern.compile(query).asPredicate())
                .sorted((a, b) -> distance(a, query) - distance(b, query))
                .collect(Collectors.toList());
    }

    private static int distance(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int i = 0; i < a.length(); i++) {
            for (int j = b.length(); j > 0; j--) {
                row[j] = Math.max(row[j], row[j - 1] + (a.charAt(i) == b.charAt(j - 1) ? 1 : 0));
            }
        }
        return a.length() - row[b.length()];
    }
}
