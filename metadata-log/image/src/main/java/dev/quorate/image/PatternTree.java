package dev.quorate.image;

import dev.quorate.image.record.Acl;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A persistent radix tree over the resource names of one type's ACLs. One walk down a name meets every prefix of it
 * that has ACLs, and ends at its literal ones. Edits loop, because users choose how deep the tree is.
 */
final class PatternTree {
    static final PatternTree EMPTY = leaf("");

    /** The whole name down to here. A child's name extends it, and no two children agree in the next character. */
    private final String name;

    private final PatternAcls literal;
    private final PatternAcls prefixed;
    private final char[] nextCharacters;
    private final PatternTree[] children;

    private PatternTree(
            String name, PatternAcls literal, PatternAcls prefixed, char[] nextCharacters, PatternTree[] children) {
        this.name = name;
        this.literal = literal;
        this.prefixed = prefixed;
        this.nextCharacters = nextCharacters;
        this.children = children;
    }

    private static PatternTree leaf(String name) {
        return new PatternTree(name, PatternAcls.EMPTY, PatternAcls.EMPTY, new char[0], new PatternTree[0]);
    }

    PatternAcls get(byte patternType, String resourceName) {
        for (PatternTree node = this; node != null; node = node.childOnPathTo(resourceName)) {
            if (node.name.length() == resourceName.length()) {
                return patternType == Acl.LITERAL ? node.literal : node.prefixed;
            }
        }
        return PatternAcls.EMPTY;
    }

    /** Visits the non-empty patterns that are a prefix of the name or equal to it. */
    void forEachOnPathTo(String resourceName, Consumer<PatternAcls> action) {
        for (PatternTree node = this; node != null; node = node.childOnPathTo(resourceName)) {
            if (node.prefixed != PatternAcls.EMPTY) {
                action.accept(node.prefixed);
            }
            if (node.literal != PatternAcls.EMPTY && node.name.length() == resourceName.length()) {
                action.accept(node.literal);
            }
        }
    }

    private @Nullable PatternTree childOnPathTo(String resourceName) {
        int depth = name.length();
        PatternTree child = depth == resourceName.length() ? null : child(resourceName.charAt(depth));
        return child != null && child.sharedLength(resourceName, depth + 1) == child.name.length() ? child : null;
    }

    private @Nullable PatternTree child(char next) {
        int index = Arrays.binarySearch(nextCharacters, next);
        return index < 0 ? null : children[index];
    }

    private int sharedLength(String other, int known) {
        int end = Math.min(name.length(), other.length());
        int length = known;
        while (length < end && name.charAt(length) == other.charAt(length)) {
            length++;
        }
        return length;
    }

    PatternTree with(byte patternType, String resourceName, PatternAcls acls) {
        Deque<PatternTree> ancestors = new ArrayDeque<>();
        PatternTree node = this;
        while (node.name.length() < resourceName.length()) {
            ancestors.push(node);
            node = node.stepToward(resourceName);
        }
        PatternAcls kept = acls.isEmpty() ? PatternAcls.EMPTY : acls;
        boolean isLiteral = patternType == Acl.LITERAL;
        node = new PatternTree(
                node.name,
                isLiteral ? kept : node.literal,
                isLiteral ? node.prefixed : kept,
                node.nextCharacters,
                node.children);
        for (PatternTree parent : ancestors) {
            node = parent.withChild(node);
        }
        return node;
    }

    /** The next node on the path to the name, made up if there is none yet. */
    private PatternTree stepToward(String resourceName) {
        PatternTree child = child(resourceName.charAt(name.length()));
        if (child == null) {
            return leaf(resourceName);
        }
        int shared = child.sharedLength(resourceName, name.length() + 1);
        return shared == child.name.length()
                ? child
                : leaf(resourceName.substring(0, shared)).withChild(child);
    }

    /** Puts the child in its place, leaving out a node that has no ACLs and is not a branch. */
    private PatternTree withChild(PatternTree child) {
        boolean bare = child.literal == PatternAcls.EMPTY && child.prefixed == PatternAcls.EMPTY;
        char next = child.name.charAt(name.length());
        int index = Arrays.binarySearch(nextCharacters, next);
        if (bare && child.children.length == 0) {
            return index < 0 ? this : removing(index);
        }
        PatternTree kept = bare && child.children.length == 1 ? child.children[0] : child;
        if (index < 0) {
            return inserting(-index - 1, next, kept);
        }
        PatternTree[] replaced = children.clone();
        replaced[index] = kept;
        return new PatternTree(name, literal, prefixed, nextCharacters, replaced);
    }

    private PatternTree inserting(int index, char next, PatternTree child) {
        char[] characters = Arrays.copyOf(nextCharacters, children.length + 1);
        PatternTree[] more = Arrays.copyOf(children, children.length + 1);
        System.arraycopy(nextCharacters, index, characters, index + 1, children.length - index);
        System.arraycopy(children, index, more, index + 1, children.length - index);
        characters[index] = next;
        more[index] = child;
        return new PatternTree(name, literal, prefixed, characters, more);
    }

    private PatternTree removing(int index) {
        char[] characters = Arrays.copyOf(nextCharacters, children.length - 1);
        PatternTree[] fewer = Arrays.copyOf(children, children.length - 1);
        System.arraycopy(nextCharacters, index + 1, characters, index, fewer.length - index);
        System.arraycopy(children, index + 1, fewer, index, fewer.length - index);
        return new PatternTree(name, literal, prefixed, characters, fewer);
    }
}
