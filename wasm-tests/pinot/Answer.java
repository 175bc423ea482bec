// Answers queries with Pinot's own segments, servers and broker, in one process and with no network.
// Usage: java Answer.java QUESTIONS REPLIES FOLDER

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.pinot.common.datatable.DataTable;
import org.apache.pinot.common.datatable.DataTableFactory;
import org.apache.pinot.common.metrics.BrokerMetrics;
import org.apache.pinot.common.metrics.ServerMetrics;
import org.apache.pinot.common.request.BrokerRequest;
import org.apache.pinot.core.plan.maker.InstancePlanMakerImplV2;
import org.apache.pinot.core.query.reduce.BrokerReduceService;
import org.apache.pinot.core.query.request.context.QueryContext;
import org.apache.pinot.core.query.request.context.utils.QueryContextConverterUtils;
import org.apache.pinot.core.transport.ServerRoutingInstance;
import org.apache.pinot.segment.local.indexsegment.immutable.ImmutableSegmentLoader;
import org.apache.pinot.segment.local.segment.creator.impl.SegmentIndexCreationDriverImpl;
import org.apache.pinot.segment.local.segment.readers.GenericRowRecordReader;
import org.apache.pinot.segment.spi.SegmentContext;
import org.apache.pinot.segment.spi.creator.SegmentGeneratorConfig;
import org.apache.pinot.spi.config.table.TableConfig;
import org.apache.pinot.spi.config.table.TableType;
import org.apache.pinot.spi.data.FieldSpec;
import org.apache.pinot.spi.data.Schema;
import org.apache.pinot.spi.data.readers.GenericRow;
import org.apache.pinot.spi.env.PinotConfiguration;
import org.apache.pinot.spi.utils.JsonUtils;
import org.apache.pinot.spi.utils.ReadMode;
import org.apache.pinot.spi.utils.builder.TableConfigBuilder;
import org.apache.pinot.sql.parsers.CalciteSqlCompiler;

public class Answer {
  private static final long TIMEOUT_MS = 120_000;
  private static final ExecutorService WORKERS = Executors.newFixedThreadPool(2);

  public static void main(String[] arguments) throws Exception {
    // Pinot's threads would keep the process alive after a failure.
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      System.exit(1);
    });
    JsonNode given = JsonUtils.stringToJsonNode(Files.readString(Path.of(arguments[0])));
    Map<String, List<SegmentContext>> tables = new HashMap<>();
    ArrayNode replies = JsonUtils.newArrayNode();
    for (JsonNode question : given.get("questions")) {
      String name = question.get("table").asText();
      if (!tables.containsKey(name)) {
        tables.put(name, segmentsOf(given.get("tables").get(name), new File(arguments[2], name)));
      }
      replies.add(reply(question.get("sql").asText(), tables.get(name), question.get("servers").asInt()));
    }
    Files.writeString(Path.of(arguments[1]), replies.toString());
    System.exit(0);
  }

  /** Every table has a key `k` with a dictionary, and a raw value `v`. */
  private static List<SegmentContext> segmentsOf(JsonNode segments, File folder) throws Exception {
    Schema schema = new Schema.SchemaBuilder().setSchemaName("t")
        .addSingleValueDimension("k", FieldSpec.DataType.LONG)
        .addSingleValueDimension("v", FieldSpec.DataType.LONG).build();
    TableConfig table =
        new TableConfigBuilder(TableType.OFFLINE).setTableName("t").setNoDictionaryColumns(List.of("v")).build();
    List<SegmentContext> loaded = new ArrayList<>();
    for (JsonNode segment : segments) {
      List<GenericRow> rows = new ArrayList<>();
      for (JsonNode cells : segment) {
        GenericRow row = new GenericRow();
        row.putValue("k", cells.get(0).asLong());
        row.putValue("v", cells.get(1).asLong());
        rows.add(row);
      }
      SegmentGeneratorConfig config = new SegmentGeneratorConfig(table, schema);
      config.setOutDir(folder.getPath());
      config.setSegmentName(String.format("segment_%02d", loaded.size()));
      SegmentIndexCreationDriverImpl driver = new SegmentIndexCreationDriverImpl();
      driver.init(config, new GenericRowRecordReader(rows));
      driver.build();
      loaded.add(new SegmentContext(ImmutableSegmentLoader.load(driver.getOutputDirectory(), ReadMode.heap)));
    }
    return loaded;
  }

  /** Segments are dealt to the servers in turn, as Cutoff deals them. */
  private static JsonNode reply(String sql, List<SegmentContext> segments, int servers) throws Exception {
    BrokerRequest request = CalciteSqlCompiler.compileToBrokerRequest(sql);
    Map<ServerRoutingInstance, DataTable> sent = new LinkedHashMap<>();
    for (int server = 0; server < servers; server++) {
      List<SegmentContext> own = new ArrayList<>();
      for (int place = server; place < segments.size(); place += servers) {
        own.add(segments.get(place));
      }
      QueryContext query = QueryContextConverterUtils.getQueryContext(request.getPinotQuery());
      query.setEndTimeMs(System.currentTimeMillis() + TIMEOUT_MS);
      InstancePlanMakerImplV2 planner = new InstancePlanMakerImplV2();
      planner.init(new PinotConfiguration());
      byte[] bytes = planner.makeInstancePlan(own, query, WORKERS, ServerMetrics.get()).execute().toDataTable().toBytes();
      sent.put(new ServerRoutingInstance("server", server, TableType.OFFLINE), DataTableFactory.getDataTable(bytes));
    }
    // With one thread, the broker merges the replies in their order.
    var broker = new BrokerReduceService(new PinotConfiguration(Map.of("pinot.broker.max.reduce.threads.per.query", 1)));
    var response = broker.reduceOnDataTable(request, request, sent, TIMEOUT_MS, BrokerMetrics.get());
    broker.shutDown();
    return JsonUtils.stringToJsonNode(response.toJsonString());
  }
}
