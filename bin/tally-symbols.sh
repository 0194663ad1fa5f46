# Generated; do not edit. bin/tally sources this file. To regenerate it:
#   mvn -q test -pl tally-cli -am -Dtest=LauncherSymbolsTest -Dsurefire.failIfNoSpecifiedTests=false -Dtally.regenerate
# shellcheck shell=sh disable=SC2034
main_class=dev.tally.cli.Main
training_class=dev.tally.cli.AotTrainingRun
# dontinline: a loop over a batch or a range is compiled once, and not again in each caller.
# exclude: each type switch generates a class, and compiling the generator would delay the job's code.
# MaxNodeLimit: input sampling has finished before it could be optimized.
jit_flags='-XX:CompileCommand=quiet
  -XX:CompileCommand=dontinline,dev/tally/*.*(Ldev/tally/vector/SelectionVector;
  -XX:CompileCommand=dontinline,dev/tally/*.*(Ldev/tally/vector/Vector;
  -XX:CompileCommand=dontinline,dev/tally/*.*(Ldev/tally/vector/BytesVector;[
  -XX:CompileCommand=dontinline,dev/tally/*.*(Ldev/tally/vector/BytesVector;Ldev/tally/vector/SelectionVector;
  -XX:CompileCommand=dontinline,dev/tally/*.*(Ldev/tally/vector/DecimalVector;Ldev/tally/vector/SelectionVector;
  -XX:CompileCommand=dontinline,dev/tally/codegen/FusedLoop.findOrInsert
  -XX:CompileCommand=dontinline,dev/tally/codegen/FusedLoop.processBlock
  -XX:CompileCommand=dontinline,dev/tally/exchange/PartitionBuffer.add
  -XX:CompileCommand=dontinline,dev/tally/exchange/PartitionedWriter.flush
  -XX:CompileCommand=dontinline,dev/tally/exchange/VectorSerde.read
  -XX:CompileCommand=dontinline,dev/tally/exchange/VectorSerde.readFixedScale
  -XX:CompileCommand=dontinline,dev/tally/exchange/VectorSerde.readText
  -XX:CompileCommand=dontinline,dev/tally/exec/aggregate/AggregationHashTable.mergeStates
  -XX:CompileCommand=dontinline,dev/tally/exec/aggregate/DictionaryKeyCache$ValueCodes.appendCodes
  -XX:CompileCommand=dontinline,dev/tally/exec/aggregate/DictionaryKeyCache.lookUp
  -XX:CompileCommand=dontinline,dev/tally/exec/aggregate/StateReader.indexRecords
  -XX:CompileCommand=dontinline,dev/tally/exec/join/JoinLookup.compareLongKeys
  -XX:CompileCommand=dontinline,dev/tally/exec/join/JoinLookup.compareShortKeys
  -XX:CompileCommand=dontinline,dev/tally/exec/join/JoinLookup.loadBuckets
  -XX:CompileCommand=dontinline,dev/tally/exec/join/JoinLookup.prefetchEntries
  -XX:CompileCommand=dontinline,dev/tally/exec/join/JoinProbe.selectUniquePairs
  -XX:CompileCommand=dontinline,dev/tally/exec/scan/ColumnarColumn.convert
  -XX:CompileCommand=dontinline,dev/tally/exec/sort/MsbRadixSorter.distribute
  -XX:CompileCommand=dontinline,dev/tally/exec/sort/MsbRadixSorter.insertionSort
  -XX:CompileCommand=dontinline,dev/tally/exec/sort/MsbRadixSorter.loadPrefixes
  -XX:CompileCommand=dontinline,dev/tally/exec/sort/RangePartitioner.advanceSearch
  -XX:CompileCommand=dontinline,dev/tally/exec/sort/RangePartitioner.findRange
  -XX:CompileCommand=dontinline,dev/tally/exec/sort/RangePartitioner.findRanges
  -XX:CompileCommand=dontinline,dev/tally/exec/sort/RangePartitioner.startSearch
  -XX:CompileCommand=dontinline,dev/tally/expression/DictionaryCache.lookUpScales
  -XX:CompileCommand=dontinline,dev/tally/expression/DictionaryCache.lookUpSlices
  -XX:CompileCommand=dontinline,dev/tally/expression/DictionaryCache.lookUpValues
  -XX:CompileCommand=dontinline,dev/tally/expression/DictionaryCache.populate
  -XX:CompileCommand=dontinline,dev/tally/expression/DictionaryCache.selectMisses
  -XX:CompileCommand=dontinline,dev/tally/format/columnar/VectorBuilder.trySetAll
  -XX:CompileCommand=dontinline,dev/tally/format/csv/FastCsvTokenizer.findRecordEnds
  -XX:CompileCommand=dontinline,dev/tally/format/json/JsonScanner.parseLines
  -XX:CompileCommand=dontinline,dev/tally/format/json/JsonStructureParser.findTransition
  -XX:CompileCommand=dontinline,dev/tally/format/json/JsonStructureParser.parseTransition
  -XX:CompileCommand=dontinline,dev/tally/format/json/JsonTape.readRows
  -XX:CompileCommand=dontinline,dev/tally/format/json/SpeculativeJsonParser.parseEscapedString
  -XX:CompileCommand=dontinline,dev/tally/format/json/SpeculativeJsonParser.validate
  -XX:CompileCommand=dontinline,dev/tally/format/parquet/FlatColumnCursor.advance
  -XX:CompileCommand=dontinline,dev/tally/format/parquet/FlatColumnCursor.readLevels
  -XX:CompileCommand=dontinline,dev/tally/format/parquet/FlatColumnCursor.readPage
  -XX:CompileCommand=dontinline,dev/tally/format/parquet/FlatColumnCursor.spreadIds
  -XX:CompileCommand=dontinline,dev/tally/format/text/BatchCursor.matchLiteral
  -XX:CompileCommand=dontinline,dev/tally/format/text/DelimitedScanner.addRegularRecords
  -XX:CompileCommand=dontinline,dev/tally/hash/BytesHashTable.checkFirstProbes
  -XX:CompileCommand=dontinline,dev/tally/hash/BytesHashTable.copyKeys
  -XX:CompileCommand=dontinline,dev/tally/hash/BytesHashTable.loadSlots
  -XX:CompileCommand=dontinline,dev/tally/memory/SpillablePageStore.readAndFree
  -XX:CompileCommand=exclude,jdk/internal/classfile/impl/StackMapGenerator.*
  -XX:CompileCommand=MaxNodeLimit,dev/tally/format/sniff/*.*,200'
