<?php

declare(strict_types=1);

namespace TokenWindow;

use TokenWindow\Exception\InvalidArgument;

/** IDs in a string, laid out as in a token file: 2 or 4 bytes each, where an array takes 16. */
final class PackedTokens implements Tokens
{
    private const FORMATS = [2 => 'v*', 4 => 'V*'];
    private const IDS_PER_CALL = 65536;

    public function __construct(private readonly string $bytes, private readonly int $width = 2)
    {
        if (!isset(self::FORMATS[$width]) || \strlen($bytes) % $width !== 0) {
            throw new InvalidArgument('the bytes must be whole IDs of width 2 or 4');
        }
    }

    /** @param list<int> $ids */
    public static function fromList(array $ids): self
    {
        Check::ids('ids', $ids);
        $width = $ids !== [] && max($ids) > 0xFFFF ? 4 : 2;
        return new self(self::pack($ids, $width), $width);
    }

    /**
     * @internal
     * @param list<int> $ids
     */
    public static function pack(array $ids, int $width): string
    {
        $bytes = '';
        // Spreading all the IDs at once would copy them onto the stack.
        for ($start = 0; $start < \count($ids); $start += self::IDS_PER_CALL) {
            $bytes .= pack(self::FORMATS[$width], ...\array_slice($ids, $start, self::IDS_PER_CALL));
        }
        return $bytes;
    }

    public function count(): int
    {
        return intdiv(\strlen($this->bytes), $this->width);
    }

    public function slice(int $start, int $length): array
    {
        return array_values(unpack(self::FORMATS[$this->width], $this->part($start, $length)->bytes));
    }

    public function part(int $start, int $length): self
    {
        Check::span($start, $length, $this->count());
        return new self(substr($this->bytes, $start * $this->width, $length * $this->width), $this->width);
    }
}
