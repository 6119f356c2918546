public class App {
    static double sum;

    static void hot() {
        for (long end = System.nanoTime() + 60_000_000; System.nanoTime() < end;)
            for (long i = 0; i < 99999; i++) sum += Math.sqrt(i);
    }

    static void rest() throws Exception {
        Thread.sleep(140);
    }

    public static void main(String[] words) throws Exception {
        for (int turn = 0; turn < 10; turn++) {
            hot();
            rest();
        }
    }
}
