import java.nio.file.Path;
import java.util.*;
import jdk.jfr.Recording;

/** Keeps what it allocates, and dumps its recording three times. */
public class Leak {
    static final List<byte[]> KEPT = new ArrayList<>();

    public static void main(String[] arguments) throws Exception {
        try (Recording recording = new Recording()) {
            recording.enable("jdk.OldObjectSample").withStackTrace().with("cutoff", "0 ns");
            recording.start();
            for (int dump = 0; dump < 3; dump++) {
                for (int block = 0; block < 4000; block++) KEPT.add(new byte[10_000]);
                System.gc();
                recording.dump(Path.of("dumps.jfr"));
            }
        }
    }
}
