package dev.quorate.node.foundation.settings.key;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;

/** Which values of its type a key accepts. */
sealed interface Allowed {
    /** Takes a value in its type's canonical form. */
    boolean accepts(ValueType type, String value);

    /** Completes the sentence "Use ...". */
    String describe(ValueType type);

    static Allowed parse(String column) {
        int dots = column.indexOf("..");
        if (dots > 0) {
            String most = column.substring(dots + 2);
            return new Range(
                    Long.parseLong(column.substring(0, dots)), most.isEmpty() ? Long.MAX_VALUE : Long.parseLong(most));
        }
        return switch (column) {
            case "*" -> new OneOf(List.of());
            case "@not-empty" -> new NotEmpty();
            case "@replicas" -> new Replicas();
            case "@offset-reset" -> new OffsetReset();
            default -> new OneOf(List.of(column.split("\\|", -1)));
        };
    }

    /** A bound of {@link Long#MAX_VALUE} is none. */
    record Range(long least, long most) implements Allowed {
        @Override
        public boolean accepts(ValueType type, String value) {
            if (type == ValueType.DOUBLE) {
                double number = Double.parseDouble(value);
                return !(number < least || (most != Long.MAX_VALUE && number > most));
            }
            long number = Long.parseLong(value);
            return least <= number && number <= most;
        }

        @Override
        public String describe(ValueType type) {
            return type.description() + " from " + least + (most == Long.MAX_VALUE ? " up" : " to " + most);
        }
    }

    /** No choices means any value. A list is checked item by item. */
    record OneOf(List<String> choices) implements Allowed {
        @Override
        public boolean accepts(ValueType type, String value) {
            if (type != ValueType.LIST) {
                return choices.isEmpty() || choices.contains(value);
            }
            List<String> items = ValueType.items(value);
            return choices.isEmpty() ? !items.contains("") : choices.containsAll(items);
        }

        @Override
        public String describe(ValueType type) {
            return choices.isEmpty()
                    ? type.description()
                    : (type == ValueType.LIST ? "any of " : "one of ") + String.join(", ", choices);
        }
    }

    record NotEmpty() implements Allowed {
        @Override
        public boolean accepts(ValueType type, String value) {
            return !value.isEmpty() && !ValueType.items(value).contains("");
        }

        @Override
        public String describe(ValueType type) {
            return "a list of at least one item";
        }
    }

    record Replicas() implements Allowed {
        @Override
        public boolean accepts(ValueType type, String value) {
            List<String> items = ValueType.items(value);
            items.removeAll(List.of(""));
            if (items.equals(List.of("*"))) {
                return true;
            }
            for (String item : items) {
                int colon = item.indexOf(':');
                if (colon < 0 || !isDigits(item.substring(0, colon)) || !isDigits(item.substring(colon + 1))) {
                    return false;
                }
            }
            return true;
        }

        private static boolean isDigits(String text) {
            for (int i = 0; i < text.length(); i++) {
                if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                    return false;
                }
            }
            return !text.isEmpty();
        }

        @Override
        public String describe(ValueType type) {
            return "* or a list of PARTITION:BROKER pairs";
        }
    }

    record OffsetReset() implements Allowed {
        private static final String BY_DURATION = "by_duration:";

        @Override
        public boolean accepts(ValueType type, String value) {
            if (!value.startsWith(BY_DURATION)) {
                return value.equals("earliest") || value.equals("latest");
            }
            try {
                return !Duration.parse(value.substring(BY_DURATION.length())).isNegative();
            } catch (DateTimeParseException e) {
                return false;
            }
        }

        @Override
        public String describe(ValueType type) {
            return "earliest, latest, or an ISO-8601 duration as in by_duration:PT6H";
        }
    }
}
