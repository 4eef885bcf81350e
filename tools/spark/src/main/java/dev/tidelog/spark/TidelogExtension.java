package dev.tidelog.spark;

import dev.tidelog.retention.PolicyStatement;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.execution.command.ExternalCommandExecutor;
import scala.collection.immutable.Map$;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Adds {@code ALTER TABLE … SET POLICY (…)} and {@code UNSET POLICY (RETENTION)} to Spark SQL. Name
 * this class in {@code spark.sql.extensions}, before or after Delta's own.
 */
public final class TidelogExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  /** Spark calls this. */
  public TidelogExtension() {}

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectParser(TidelogExtension::inFrontOf);
    return BoxedUnit.UNIT;
  }

  /** A proxy, since each minor release of Spark adds methods to the parser's interface. */
  private static ParserInterface inFrontOf(SparkSession spark, ParserInterface next) {
    return (ParserInterface)
        Proxy.newProxyInstance(
            ParserInterface.class.getClassLoader(),
            new Class<?>[] {ParserInterface.class},
            (proxy, method, arguments) -> parse(spark, next, method, arguments));
  }

  private static Object parse(
      SparkSession spark, ParserInterface next, Method method, Object[] arguments)
      throws Throwable {
    if (method.getName().startsWith("parsePlan")
        && arguments[0] instanceof String sql
        && PolicyStatement.matches(sql)) {
      return new ExternalCommandExecutor(
          new PolicyCommand(spark, PolicyStatement.parse(sql)), sql, Map$.MODULE$.empty());
    }
    try {
      return method.invoke(next, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getTargetException();
    }
  }
}
