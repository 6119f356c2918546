package example.shop;

import example.shop.catalog.Catalog;
import example.shop.report.Report;
import example.shop.search.Index;
import example.shop.store.Journal;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The program behind the JVM recordings: two threads that serve orders for some seconds. */
public final class Shop {
    private final Journal journal = new Journal();

    public static void main(String[] args) throws InterruptedException {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(args[0]));
        Shop shop = new Shop();
        ExecutorService pool = Executors.newFixedThreadPool(2);
        for (int thread = 0; thread < 2; thread++) {
            pool.execute(() -> {
                for (int order = 0; System.nanoTime() < end; order++) {
                    shop.serve(order);
                }
            });
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.HOURS);
    }

    private void serve(int order) {
        List<String> products = Catalog.load(order);
        List<String> found = new Index(products).search("blue .*(lamp|desk)");
        journal.append(Report.render(found));
    }
}
