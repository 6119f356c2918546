package example.shop.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public final class Catalog {
    private static final String[] COLORS = {"red", "green", "blue"};
    private static final String[] THINGS = {"lamp", "desk", "chair", "shelf"};

    public static List<String> load(int seed) {
        Random random = new Random(seed);
        List<String> products = new ArrayList<>();
        while (products.size() < 60) {
            products.add(describe(random));
        }
        products.sort(String.CASE_INSENSITIVE_ORDER);
        return products;
    }

    private static String describe(Random random) {
        String model = Integer.toString(random.nextInt(50_000), 36);
        return String.join(" ", pick(COLORS, random), model, pick(THINGS, random));
    }

    private static String pick(String[] words, Random random) {
        return words[random.nextInt(words.length)];
    }
}
