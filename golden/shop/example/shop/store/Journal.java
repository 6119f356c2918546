package example.shop.store;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.zip.GZIPOutputStream;

public final class Journal {
    private final File file = new File("journal.gz");

    public synchronized void append(byte[] page) {
        try {
            try (OutputStream out = new GZIPOutputStream(new FileOutputStream(file))) {
                out.write(page);
            }
            Files.delete(file.toPath());
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
