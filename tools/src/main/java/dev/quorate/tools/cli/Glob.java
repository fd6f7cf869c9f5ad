package dev.quorate.tools.cli;

import java.util.regex.Pattern;

/** A name in which {@code *} stands for any text and {@code ?} for any one character. */
public final class Glob {
    private final Pattern pattern;

    public Glob(String text) {
        var regex = new StringBuilder();
        text.codePoints()
                .forEach(c -> regex.append(
                        switch (c) {
                            case '*' -> ".*";
                            case '?' -> ".";
                            default -> Pattern.quote(Character.toString(c));
                        }));
        pattern = Pattern.compile(regex.toString(), Pattern.DOTALL);
    }

    public boolean matches(String name) {
        return pattern.matcher(name).matches();
    }
}
