/** Calls a method ten times, for JDK 25 to trace. */
public class Traced {
    static void nap() throws InterruptedException {
        Thread.sleep(10);
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 10; i++) nap();
    }
}
