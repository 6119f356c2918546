import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compile SECONDS SOURCES CLASSES: keeps javac busy on two threads, to have a large program to record. */
public class Compile {
    public static void main(String[] args) throws Exception {
        long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000_000L;
        var sources = Files.walk(Path.of(args[1])).map(Path::toString).filter(name -> name.endsWith(".java"));
        var flags = Stream.concat(Stream.of("-nowarn", "-d", args[2]), sources).toArray(String[]::new);
        Runnable loop = () -> {
            while (System.nanoTime() < end) ToolProvider.getSystemJavaCompiler().run(null, null, null, flags);
        };
        new Thread(loop).start();
        loop.run();
    }
}
