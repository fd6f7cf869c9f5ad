package dev.quorate.observer;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublicApiTest {
    private static final String PACKAGE = ClusterObserver.class.getPackageName();
    private static final Pattern TYPE_NAME = Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w$]*");

    @Test
    void showsOnlyItsOwnTypesAndTheJdks() throws ClassNotFoundException {
        var reached = new HashSet<String>();
        visit(ClusterObserver.class.getName(), reached);

        assertThat(reached)
                .contains(RegisteredBroker.class.getName(), Change.OfAcl.class.getName(), AclInfo.class.getName())
                .allMatch(name -> name.startsWith("java.") || name.startsWith(PACKAGE + "."));
    }

    private static void visit(String name, Set<String> reached) throws ClassNotFoundException {
        if (!reached.add(name) || !name.startsWith(PACKAGE + ".")) {
            return;
        }
        Class<?> type = Class.forName(name);
        assertThat(Modifier.isPublic(type.getModifiers()))
                .as(name + " is public")
                .isTrue();
        List<String> signatures = Stream.of(
                        Stream.of(type.getMethods()).map(Executable::toGenericString),
                        Stream.of(type.getConstructors()).map(Executable::toGenericString),
                        Stream.of(type.getFields()).map(Field::toGenericString),
                        Stream.of(type.getClasses()).map(Class::getName))
                .flatMap(each -> each)
                .toList();
        for (Matcher names = TYPE_NAME.matcher(String.join(" ", signatures)); names.find(); ) {
            visit(names.group(), reached);
        }
    }
}
