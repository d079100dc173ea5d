<?php

declare(strict_types=1);

namespace TokenWindowBridge;

/** The objects that remote.py holds handles to, and what it may do with them. */
final class Objects
{
    /** @var list<object> */
    private array $handles = [];

    public function serve(object $subject): void
    {
        self::answer(fn (): mixed => $this->pack($subject));
        while (($line = fgets(STDIN)) !== false) {
            [$action, $handle, $detail] = json_decode($line, true);
            self::answer(fn (): mixed => $this->pack($this->act($action, $this->handles[$handle], $detail)));
        }
    }

    public static function answer(callable $work): void
    {
        try {
            $reply = ['value' => $work()];
        } catch (\Throwable $error) {
            $message = preg_replace('/, called in .*/s', '', $error->getMessage());
            $place = sprintf(' (%s, line %d)', basename($error->getFile()), $error->getLine());
            $isRefusal = $error instanceof \Exception || str_contains($error->getMessage(), ', called in ');
            $reply = ['raised' => $error::class . ": $message$place", 'deliberate' => $isRefusal];
        }
        $flags = JSON_PRESERVE_ZERO_FRACTION | JSON_INVALID_UTF8_SUBSTITUTE | JSON_PARTIAL_OUTPUT_ON_ERROR;
        fwrite(STDOUT, "\n@tokenwindow " . json_encode($reply + ['standIns' => StandIn::$uses], $flags) . "\n");
        StandIn::$uses = 0;
        ob_get_level() && ob_clean();
    }

    private function act(string $action, object $thing, mixed $detail): mixed
    {
        return match ($action) {
            'methods' => self::methods($thing),
            'parameters' => self::parameters($thing, $detail),
            'fields' => self::fields($thing),
            'get' => method_exists($thing, $detail) ? $thing->$detail(...) : $thing->$detail,
            'iterate' => self::steps($thing),
            'assign' => $GLOBALS[substr($detail[0], 1)] = $detail[1],
            'next' => $thing($detail),
            'map' => array_map($thing, $detail),
            'call' => $this->call($thing, array_map(self::unpack(...), $detail)),
        };
    }

    private function call(object $thing, array $arguments): mixed
    {
        if ($thing === $this->handles[0]) {
            $this->handles = [$thing]; // the last request's objects are done with
        }
        return $thing instanceof \ReflectionClass ? new $thing->name(...$arguments) : $thing(...$arguments);
    }

    private function pack(mixed $value, int $depth = 0): mixed
    {
        if (is_array($value) || $value instanceof \stdClass) {
            $items = array_map(fn ($item) => $depth > 8 ? null : $this->pack($item, $depth + 1), (array) $value);
            return array_filter(array_keys($items), is_string(...)) ? $items : array_values($items);
        }
        return is_object($value) ? $this->handleOf($value) : $value;
    }

    private function handleOf(object $value): array
    {
        $kind = match (true) {
            $value instanceof \ReflectionClass => 'class',
            $value instanceof \Closure => 'function',
            default => is_iterable($value) ? 'iterable' : 'object',
        };
        $names = [...get_class_methods($value), ...array_keys(get_object_vars($value))];
        return ['$handle' => array_push($this->handles, $value) - 1, 'kind' => $kind, 'names' => $names];
    }

    private static function unpack(mixed $value): mixed
    {
        return match (true) {
            !is_array($value) || array_is_list($value) => $value,
            isset($value['$object']) => (object) self::unpack($value['$object']),
            isset($value['$tokenizer']) => $value['$tokenizer'] === 'object'
                ? new StandIn()
                : (new StandIn())->encode(...),
            default => array_map(self::unpack(...), $value),
        };
    }

    /** @return list<string> */
    private static function methods(object $thing): array
    {
        $class = $thing instanceof \ReflectionClass ? $thing->name : $thing::class;
        return [...get_class_methods($class), ...(is_a($class, \Traversable::class, true) ? ['__iter__'] : [])];
    }

    /** @return list<array{string, bool, string}> */
    private static function parameters(object $thing, string $method): array
    {
        $function = match (true) {
            $thing instanceof \Closure => new \ReflectionFunction($thing),
            $method === '' => $thing->getConstructor(),
            default => $thing->getMethod($method),
        };
        $describe = fn (\ReflectionParameter $p): array => [$p->name, !$p->isOptional(), (string) $p->getType()];
        return array_map($describe, $function?->getParameters() ?? []);
    }

    /** Private ones too, whose keys PHP starts with the class between two NULs. */
    private static function fields(object $thing): array
    {
        $fields = get_mangled_object_vars($thing);
        return array_combine(preg_replace('/^\0.*\0/', '', array_keys($fields)), $fields);
    }

    /** A function that gives that many more items, or as many as are left. */
    private static function steps(iterable $items): \Closure
    {
        $generator = (function () use ($items): \Generator {
            yield;
            foreach ($items as $key => $item) {
                yield is_array($key) ? [$key, $item] : $item;
            }
        })();
        return function (int $size) use ($generator): array {
            for ($chunk = []; $size > 0; $size--) {
                $generator->next();
                if (!$generator->valid()) {
                    break;
                }
                $chunk[] = $generator->current();
            }
            return $chunk;
        };
    }
}
