/* Runs a line-number program, as in section 6.2 of DWARF 5. libdw reads its list of files. */
#include "profile/symbols/line_rows.h"

#include "base/memory.h"

#include <assert.h>
#include <dwarf.h>

typedef struct {
    unsigned instruction_size, line_range, opcode_base;
    int line_base;
    const unsigned char *operand_counts; /* of each standard opcode, from 1 */
} Header;

typedef struct {
    uint64_t address;
    LineRow row;
    bool started, discarded; /* the current sequence */
    uint64_t last_address;
    LineRow last_row;
    uint64_t code_start;
    LineRows *out;
} Machine;

static unsigned read_byte(Cursor *in) {
    const unsigned char *byte = cursor_bytes(in, 1);
    return byte ? *byte : 0;
}

static unsigned read_u16(Cursor *in) {
    uint16_t value = 0;
    cursor_read(in, &value, sizeof value);
    return value;
}

/* The low 32 bits of a signed LEB128 number. */
static uint32_t read_signed(Cursor *in) {
    uint32_t value = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        unsigned byte = read_byte(in);
        value |= (byte & 0x7fU) << shift;
        if (!(byte & 0x80U))
            return (byte & 0x40U) && shift + 7 < 32 ? value | UINT32_MAX << (shift + 7) : value;
    }
    cursor_fail(in);
    return 0;
}

/* Gives the program that follows the header. */
static Cursor read_header(Cursor in, Header *header) {
    uint64_t size = cursor_u32(&in);
    bool is_64_bit = size == UINT32_MAX;
    Cursor table = cursor_part(&in, is_64_bit ? cursor_u64(&in) : size);
    unsigned version = read_u16(&table);
    cursor_bytes(&table, version >= 5 ? 2 : 0); /* address_size, segment_selector_size */
    Cursor fields = cursor_part(&table, is_64_bit ? cursor_u64(&table) : cursor_u32(&table));
    header->instruction_size = read_byte(&fields);
    cursor_bytes(&fields, version >= 4 ? 2 : 1); /* maximum_operations_per_instruction, default_is_stmt */
    header->line_base = (int)(read_byte(&fields) ^ 0x80U) - 0x80;
    header->line_range = read_byte(&fields);
    header->opcode_base = read_byte(&fields);
    header->operand_counts = cursor_bytes(&fields, header->opcode_base - 1);
    if (fields.failed || version < 2 || version > 5 || header->line_range == 0 || header->opcode_base == 0)
        cursor_fail(&table);
    return table;
}

/* A row holds until the next one's address. */
static void emit_row(Machine *machine) {
    if (!machine->started) {
        machine->discarded = machine->address < machine->code_start || machine->address > INT64_MAX;
    } else if (machine->address < machine->last_address) {
        machine->discarded = true; /* within a sequence, addresses only rise */
    } else if (!machine->discarded && machine->last_address < machine->address) {
        ranges_add(&machine->out->ranges, machine->last_address, machine->address, machine->out->count);
        *ARRAY_PUSH(machine->out->rows, machine->out->count) = machine->last_row;
    }
    machine->started = true;
    machine->last_address = machine->address;
    machine->last_row = machine->row;
}

static void start_sequence(Machine *machine) {
    machine->started = false;
    machine->address = 0;
    machine->row = (LineRow){.file = 1, .line = 1};
}

static void run_extended(Machine *machine, Cursor *in) {
    Cursor operation = cursor_part(in, cursor_uleb(in));
    unsigned opcode = read_byte(&operation);
    if (opcode == DW_LNE_set_address) {
        machine->address = cursor_u64(&operation);
    } else if (opcode == DW_LNE_end_sequence) {
        emit_row(machine);
        start_sequence(machine);
    }
}

static void run_standard(Machine *machine, const Header *header, unsigned opcode, Cursor *in) {
    switch (opcode) {
    case DW_LNS_copy:
        emit_row(machine);
        break;
    case DW_LNS_advance_pc:
        machine->address += cursor_uleb(in) * header->instruction_size;
        break;
    case DW_LNS_advance_line:
        machine->row.line += read_signed(in);
        break;
    case DW_LNS_set_file:
        machine->row.file = (uint32_t)cursor_uleb(in);
        break;
    case DW_LNS_set_column:
        machine->row.column = (uint32_t)cursor_uleb(in);
        break;
    case DW_LNS_const_add_pc:
        machine->address += (255 - header->opcode_base) / header->line_range * header->instruction_size;
        break;
    case DW_LNS_fixed_advance_pc:
        machine->address += read_u16(in);
        break;
    default:
        for (unsigned i = 0; i < header->operand_counts[opcode - 1]; i++)
            cursor_uleb(in);
    }
}

static void run_special(Machine *machine, const Header *header, unsigned opcode) {
    unsigned adjusted = opcode - header->opcode_base;
    machine->address += adjusted / header->line_range * header->instruction_size;
    machine->row.line += (uint32_t)(header->line_base + (int)(adjusted % header->line_range));
    emit_row(machine);
}

LineRows line_rows_read(Cursor in, uint64_t code_start) {
    LineRows rows = {0};
    Header header;
    Machine machine = {.code_start = code_start, .out = &rows};
    start_sequence(&machine);
    for (Cursor program = read_header(in, &header); cursor_left(&program) > 0;) {
        assert(header.line_range > 0 && "read_header gives an empty program if the header is bad");
        unsigned opcode = read_byte(&program);
        if (opcode == 0)
            run_extended(&machine, &program);
        else if (opcode < header.opcode_base)
            run_standard(&machine, &header, opcode, &program);
        else
            run_special(&machine, &header, opcode);
    }
    ranges_sort(&rows.ranges);
    return rows;
}

void line_rows_free(LineRows *rows) {
    free(rows->rows);
    ranges_free(&rows->ranges);
}
