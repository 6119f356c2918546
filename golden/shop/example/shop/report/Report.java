package example.shop.report;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;

public final class Report {
    public static byte[] render(List<String> products) {
        StringBuilder page = new StringBuilder();
        for (String product : products) {
            page.append(line(product));
        }
        return page.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static String line(String product) {
        BigDecimal price = BigDecimal.valueOf(product.hashCode() & 0xffff, 2);
        return String.format("%-24s %,10.2f%n", product, price);
    }
}
