import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** For each line of input, leaves some threads of a pool in the place that it names, to be seen in a dump. */
public class Standing {
    public static void main(String[] arguments) throws Exception {
        var pool = Executors.newCachedThreadPool();
        pool.submit(() -> 0).get();
        System.out.println("idle");
        for (var input = new java.util.Scanner(System.in); input.hasNextLine(); ) {
            var place = input.nextLine();
            Callable<Object> work = switch (place) {
                case "socket" -> Standing::atSocket;
                case "lock" -> Standing::atLock;
                case "semaphore" -> Standing::atSemaphore;
                default -> Standing::computing;
            };
            for (var left = Integer.parseInt(input.nextLine()); left > 0; left--) {
                pool.submit(work);
            }
            System.out.println(place);
        }
    }

    static Object atSocket() throws Exception {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
            return client.getInputStream().read();
        }
    }

    static synchronized Object atLock() throws Exception {
        Thread.sleep(60_000);
        return 0;
    }

    static Object atSemaphore() throws Exception {
        new Semaphore(0).acquire();
        return 0;
    }

    static Object computing() {
        var sum = 1L;
        while (sum != 0) {
            sum = sum * 31 | 1;
        }
        return sum;
    }
}
