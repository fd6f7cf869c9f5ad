package dev.quorate.node.foundation.loop;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A queue that shares time among those who wait in it. Each entry names its share by a path, such as a principal, then
 * an address, then a client id. At each level the share that has used the least time goes next, so whoever multiplies
 * its entries, or the names below some level, only divides its own share further.
 *
 * <p>A share earns nothing while it is away, and its debt is forgotten once the others have caught up. Not thread-safe.
 */
public final class FairQueue<T> {
    /** One entry. It leaves by {@link #finish}, whether or not its turn has come. */
    public final class Ticket {
        private final Share share;
        private final T item;
        private boolean finished;

        private Ticket(Share share, T item) {
            this.share = share;
            this.item = item;
        }

        public T item() {
            return item;
        }

        /** Charges the time used to the entry's share. Only the first call counts. */
        public void finish(long nanos) {
            if (!finished) {
                finished = true;
                if (share.tickets.remove(this)) {
                    share.addWaiting(-1);
                }
                // Never free, so that shares take turns even if the clock stands still.
                share.charge(Math.max(1, nanos));
            }
        }
    }

    private final Share root = new Share(null, this);
    private long lastPlace;

    /** No path of a queue is the beginning of a longer one. */
    public Ticket add(List<?> path, T item) {
        Share share = root;
        share.unfinished++;
        for (Object name : path) {
            share = share.enter(name);
        }
        var ticket = new Ticket(share, item);
        share.tickets.add(ticket);
        share.addWaiting(1);
        return ticket;
    }

    /** The entry whose turn it is, or null if none waits. */
    public @Nullable Ticket poll() {
        if (isEmpty()) {
            return null;
        }
        Share share = root;
        while (share.tickets.isEmpty()) {
            share = share.next();
        }
        Ticket ticket = share.tickets.iterator().next();
        share.tickets.remove(ticket);
        share.addWaiting(-1);
        return ticket;
    }

    public boolean isEmpty() {
        return root.waiting == 0;
    }

    /** How many shares are kept, of all levels. */
    int shares() {
        return root.descendants();
    }

    private final class Share implements Comparable<Share> {
        private final @Nullable Share parent;
        private final Object name;
        private final Set<Ticket> tickets = new LinkedHashSet<>();
        private final Map<Object, Share> children = new HashMap<>();
        private final TreeSet<Share> waitingChildren = new TreeSet<>();
        private final TreeSet<Share> absentChildren = new TreeSet<>();

        /** The time that a child would have used if it had always been here and always had its due. */
        private long dueNanos;

        private long usedNanos;
        private long place = ++lastPlace;
        private int waiting;
        private int unfinished;

        Share(@Nullable Share parent, Object name) {
            this.parent = parent;
            this.name = name;
        }

        Share enter(Object childName) {
            Share child = children.computeIfAbsent(childName, key -> new Share(this, key));
            if (child.unfinished++ == 0) {
                absentChildren.remove(child);
                child.usedNanos = Math.max(child.usedNanos, dueNanos);
            }
            return child;
        }

        Share next() {
            Share child = waitingChildren.first();
            dueNanos = Math.max(dueNanos, child.usedNanos);
            waitingChildren.remove(child);
            child.place = ++lastPlace;
            waitingChildren.add(child);
            return child;
        }

        void addWaiting(int change) {
            waiting += change;
            if (parent != null) {
                if (waiting == 0) {
                    parent.waitingChildren.remove(this);
                } else if (waiting == change) {
                    parent.waitingChildren.add(this);
                }
                parent.addWaiting(change);
            }
        }

        void charge(long nanos) {
            if (--unfinished == 0) {
                children.clear();
                absentChildren.clear();
            }
            if (parent == null) {
                return;
            }
            // Without this, a stream of newcomers would keep a share with a debt waiting for ever.
            parent.dueNanos += Math.max(1, nanos / (parent.children.size() - parent.absentChildren.size() + 1));
            parent.waitingChildren.remove(this);
            usedNanos += nanos;
            if (waiting > 0) {
                parent.waitingChildren.add(this);
            } else if (unfinished == 0) {
                parent.absentChildren.add(this);
            }
            parent.forgetSettledDebts();
            parent.charge(nanos);
        }

        private void forgetSettledDebts() {
            while (!absentChildren.isEmpty() && absentChildren.first().usedNanos <= dueNanos) {
                Share settled = absentChildren.first();
                absentChildren.remove(settled);
                children.remove(settled.name);
            }
        }

        int descendants() {
            int count = children.size();
            for (Share child : children.values()) {
                count += child.descendants();
            }
            return count;
        }

        @Override
        public int compareTo(Share other) {
            return usedNanos != other.usedNanos
                    ? Long.compare(usedNanos, other.usedNanos)
                    : Long.compare(place, other.place);
        }
    }
}
