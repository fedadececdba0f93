import static net.bytebuddy.matcher.ElementMatchers.is;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;

import java.io.File;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.modifier.TypeManifestation;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.InvocationHandlerAdapter;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.pool.TypePool;

/**
 * Writes a subclass for each abstract wrapper that the factories in {@code Wrappers} return. It
 * implements every JDBC method that the wrapper leaves out, default methods too, as the wrapper's
 * {@code Receives} members say. A method that nothing receives fails the build.
 */
final class GenerateForwarding {
    private static final String PACKAGE = "io.skiplocked.jdbc.";
    private static final ByteBuddy BYTE_BUDDY = new ByteBuddy(ClassFileVersion.JAVA_V11)
            .with(new Implementation.Context.Default.Factory.WithFixedSuffix("jdbc"));
    /** Reflection lists methods in no fixed order, and the build must be reproducible. */
    private static final TypePool CLASS_FILES = TypePool.Default.ofSystemLoader();

    private GenerateForwarding() {}

    public static void main(String[] args) throws Exception {
        File classes = new File(args[0]);
        Class<?> wrappers = Class.forName(PACKAGE + "Wrappers");
        DynamicType.Builder<?> factories = BYTE_BUDDY.redefine(wrappers);
        for (Method factory : wrappers.getDeclaredMethods()) {
            Class<?> wrapper = factory.getReturnType();
            DynamicType generated = subclass(wrapper);
            generated.saveIn(classes);
            MethodDescription constructor = generated
                    .getTypeDescription()
                    .getDeclaredMethods()
                    .filter(isConstructor())
                    .getOnly();
            factories = factories
                    .method(is(factory))
                    .intercept(MethodCall.construct(constructor).withAllArguments());
        }
        factories.make().saveIn(classes);
    }

    private static DynamicType subclass(Class<?> wrapper) throws ReflectiveOperationException {
        TypeDefinition type = CLASS_FILES.describe(wrapper.getName()).resolve();
        // Public, so that frameworks can call its methods by reflection.
        DynamicType.Builder<?> builder = BYTE_BUDDY
                .subclass(type)
                .name(wrapper.getName() + "$Forwarding")
                .modifiers(Visibility.PUBLIC, TypeManifestation.FINAL);
        for (MethodDescription method :
                MethodGraph.Compiler.DEFAULT.compile(type).listNodes().asMethodList()) {
            if (method.getDeclaringType().isInterface()) {
                builder = builder.method(is(method.asDefined())).intercept(forwarding(wrapper, method));
            }
        }
        return builder.make();
    }

    private static Implementation forwarding(Class<?> wrapper, MethodDescription method)
            throws ReflectiveOperationException {
        String name = method.getDeclaringType().asErasure().getSimpleName() + "." + method.getName();
        for (AnnotatedElement receiver : receivers(wrapper)) {
            if (!name.matches(pattern(receiver))) {
                continue;
            }
            if (receiver instanceof Field field) {
                return InvocationHandlerAdapter.toField(field.getName());
            }
            Method target = (Method) receiver;
            boolean byArgument = target.getParameterCount() == 1;
            if (method.getDeclaringType().asErasure().isAssignableFrom(target.getReturnType())
                    && (!byArgument || takesFirst(method, target.getParameterTypes()[0]))) {
                MethodCall real = byArgument ? MethodCall.invoke(target).withArgument(0) : MethodCall.invoke(target);
                return wrapped(
                        wrapper,
                        method,
                        MethodCall.invokeSelf().onMethodCall(real).withAllArguments());
            }
        }
        throw new IllegalStateException("Nothing in " + wrapper.getSimpleName() + " receives " + name);
    }

    /** A real result set would lead back to the real connection, so it is always wrapped. */
    private static Implementation wrapped(Class<?> wrapper, MethodDescription method, MethodCall call)
            throws NoSuchMethodException {
        return method.getReturnType().represents(ResultSet.class)
                ? MethodCall.invoke(wrapper.getDeclaredMethod("wrap", ResultSet.class))
                        .withMethodCall(call)
                : call;
    }

    private static boolean takesFirst(MethodDescription method, Class<?> type) {
        return !method.getParameters().isEmpty()
                && method.getParameters().get(0).getType().represents(type);
    }

    /** The most particular first: recorders, then receivers chosen by argument, then the rest. */
    private static List<AnnotatedElement> receivers(Class<?> wrapper) throws ReflectiveOperationException {
        List<AnnotatedElement> members = new ArrayList<>();
        for (Class<?> type = wrapper; type != Object.class; type = type.getSuperclass()) {
            members.addAll(List.of(type.getDeclaredFields()));
            members.addAll(List.of(type.getDeclaredMethods()));
        }
        Class<? extends Annotation> receives = receives();
        members.removeIf(member -> !member.isAnnotationPresent(receives)
                || (member instanceof Method method
                        && (method.isBridge() || Modifier.isStatic(method.getModifiers()))));
        members.sort(Comparator.comparingInt(
                member -> member instanceof Method method ? 2 - method.getParameterCount() : 0));
        return members;
    }

    private static String pattern(AnnotatedElement receiver) throws ReflectiveOperationException {
        Method value = receives().getMethod("value");
        value.setAccessible(true);
        return (String) value.invoke(receiver.getAnnotation(receives()));
    }

    private static Class<? extends Annotation> receives() throws ClassNotFoundException {
        return Class.forName(PACKAGE + "Receives").asSubclass(Annotation.class);
    }
}
