import java.nio.file.Path;
import java.time.Duration;
import jdk.jfr.*;

/** Throttled exceptions, waits with a threshold, and events with the names and fields of Datadog's. */
public class Events {
  @Name("datadog.ExecutionSample")
  static class Sample extends Event {
    long weight = 3;
  }

  @Name("datadog.ObjectSample")
  static class Allocation extends Event {
    long size = 100;
    float weight = 2.5f;
  }

  @Name("shop.Order")
  static class Order extends Event {}

  public static void main(String[] arguments) throws Exception {
    try (var recording = new Recording()) {
      recording.enable("jdk.ActiveSetting");
      recording.enable("jdk.JavaExceptionThrow").withStackTrace().with("throttle", "100/s");
      recording.enable("jdk.ExceptionStatistics").with("period", "everyChunk");
      recording.enable("jdk.ThreadSleep").withStackTrace().withThreshold(Duration.ofMillis(20));
      recording.start();
      for (int count = 0; count < 50_000; count++) new IllegalStateException();
      for (int count = 0; count < 4; count++) new Sample().commit();
      new Allocation().commit();
      new Order().commit();
      Thread.sleep(5);
      Thread.sleep(30);
      recording.dump(Path.of("events.jfr"));
    }
  }
}
