/** A live, local view of a KRaft cluster's metadata, for applications. Start at {@link dev.quorate.observer.ClusterObserver}. */
@NullMarked
package dev.quorate.observer;

import org.jspecify.annotations.NullMarked;
